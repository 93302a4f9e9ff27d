//! Policies that hand each job to another policy in a different way.

use super::{Auto, Backend, Policy};
use crate::Result;
use crate::backend::{InArena, Primitive, Storage, Tuned};
use crate::base::Place;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::{Memory, Write};
use std::sync::Arc;

/// Loads the kernels of jobs, and runs none. So only the types and lengths of their ranges matter.
#[derive(Clone, Debug)]
pub struct Loading<P>(pub P);

/// Makes a policy of a wrapper whose first field is one.
macro_rules! wrapper {
    ([$($generics:tt)*] $Wrapper:ty { $($methods:tt)* }) => {
        impl<P: Policy, $($generics)*> Policy for $Wrapper {
            type Space = P::Space;
        }

        impl<P: Policy, $($generics)*> Backend for $Wrapper {
            fn place(&self) -> Place {
                self.0.place()
            }

            fn storage(&self) -> Arc<dyn Storage> {
                self.0.storage()
            }

            fn to_auto(&self) -> Auto {
                self.0.to_auto()
            }

            $($methods)*
        }
    };
    // The same wrapper goes around each job.
    ([$($generics:tt)*] $Wrapper:ty, $wrap:ident) => {
        wrapper!([$($generics)*] $Wrapper {
            fn for_inner_jobs(&self) -> Self {
                $wrap(self.0.for_inner_jobs(), self.1)
            }

            unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
                // SAFETY: the caller's promise, and that of whoever made the wrapper.
                unsafe { self.0.run($wrap(job, self.1)) }
            }

            unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
                // SAFETY: as in `run`.
                unsafe { self.0.run_into($wrap(job, self.1), result) }
            }
        });
    };
}

wrapper!([T: Tuning] Tuned<P, T>, Tuned);
wrapper!([] InArena<P>, InArena);
wrapper!([] Loading<P> {
    const RUNS_JOBS: bool = false;

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        assert_eq!(size_of::<J::Output>(), 0, "a job that is not run has no output");
        self.0.load(job, Memory::new(core::ptr::null_mut()))?;
        // SAFETY: the value has no bytes.
        Ok(unsafe { core::mem::zeroed() })
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        self.0.load(job, result)
    }
});
