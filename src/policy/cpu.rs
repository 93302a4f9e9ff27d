//! The policies that run on the CPU, and their memory.

use super::auto::Chosen;
use super::{Auto, Policy};
use crate::Result;
use crate::backend::cpu::{Cores, CpuScratch, OnCpu};
use crate::backend::queue::{Handle, Queue};
use crate::backend::{Heap, Primitive, Storage};
use crate::base::Host;
use crate::base::Place;
use crate::policy::Backend;
use scramjet_kernels::range::Write;
use std::sync::{Arc, LazyLock};

/// Runs on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seq;

/// Runs on all cores: in the rayon pool that the caller is in, or else in the global one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Par;

macro_rules! cpu_policy {
    ($Policy:ident, $cores:expr) => {
        impl Policy for $Policy {
            type Space = Host;
        }

        impl Backend for $Policy {
            #[inline]
            fn place(&self) -> Place {
                Place::HOST
            }

            fn storage(&self) -> Arc<dyn Storage> {
                HEAP.clone()
            }

            fn to_auto(&self) -> Auto {
                Auto::plain(Chosen::$Policy)
            }

            fn open_queue(&self) -> Result<Handle> {
                Queue::on_host(self.storage())
            }

            unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(
                &self,
                to: &Handle,
                job: J,
                result: W,
            ) -> Result<()> {
                // SAFETY: the caller's promise.
                to.run_on_host(&mut || unsafe { self.run_into(job, result) })
            }

            #[inline]
            unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
                // SAFETY: the caller's promise.
                unsafe { OnCpu::run(job, $cores, &mut CpuScratch::default()) }
            }

            #[inline]
            unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
                // SAFETY: the caller's promise.
                unsafe { result.put(0, self.run(job)?) };
                Ok(())
            }
        }
    };
}
cpu_policy!(Seq, Cores::One);
cpu_policy!(Par, Cores::All);

static HEAP: LazyLock<Arc<Heap>> = LazyLock::new(|| Arc::new(Heap));
