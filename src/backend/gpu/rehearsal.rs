//! A run of a job that launches nothing, to learn what a real one needs.

use super::{Call, Loader, OnGpu};
use crate::Result;
use crate::base::limits::Needs;
use core::alloc::Layout;
use core::ptr::null_mut;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::range::{Address, Write};

/// Loads each kernel that `job` would launch.
pub fn rehearse<J: OnGpu>(job: J, result: impl Write<Item = J::Output>, loader: &impl Loader) -> Result<()> {
    // SAFETY: a job touches memory only through its call, and this one does nothing with what it is given.
    unsafe { job.enqueue(&mut Rehearsal(loader), result) }
}

struct Rehearsal<'a, L>(&'a L);

impl<L: Loader> Call for Rehearsal<'_, L> {
    const IS_REHEARSAL: bool = true;

    fn multiprocessors(&self) -> usize {
        1
    }

    fn shared_bytes(&self) -> usize {
        self.0.shared_bytes()
    }

    fn scratch(&mut self, _: Layout, _: usize) -> Result<*mut u8> {
        Ok(null_mut())
    }

    unsafe fn zero(&mut self, _: *mut u8, _: usize) -> Result<()> {
        Ok(())
    }

    fn fault_slot(&self) -> Address<u32> {
        Address::new(null_mut())
    }

    unsafe fn launch<K: Kernel>(&mut self, _: K, _: usize) -> Result<()> {
        self.0.load::<K>()
    }
}

/// Refuses a job before its first launch if a later one would not fit, so that no data is left half moved.
pub struct Fits {
    pub most_shared_bytes: usize,
}

impl Loader for Fits {
    fn shared_bytes(&self) -> usize {
        self.most_shared_bytes
    }

    #[inline]
    fn load<K: Kernel>(&self) -> Result<()> {
        Needs::of::<K>().check(self.most_shared_bytes)
    }
}
