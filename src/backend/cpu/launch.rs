//! A kernel of the user's own. Cores share out the blocks, and the simulator's fibers run the threads of each.

use super::*;
use crate::base::limits::{self, HOPPER_SHARED_BYTES, Needs};
use crate::primitive::Launch;
use core::any::type_name;
use core::ops::ControlFlow;
use parts::parallel_for::parallel_until;
use scramjet_kernels::kernel::launch::Own;
use std::sync::OnceLock;

// SAFETY: the pieces cover the blocks.
unsafe impl<F: Fn() + Plain> OnCpu for Launch<F> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let (Self { geometry, body }, failure) = (self, OnceLock::new());
        Needs::of::<Own<fn()>>().of_geometry(geometry).check(HOPPER_SHARED_BYTES)?;
        let launch = scramjet_sim::Launch { geometry, most_shared_bytes: HOPPER_SHARED_BYTES, place: 0, seed: 0 };
        parallel_until(cores, geometry.block_count(), geometry.thread_count(), &|blocks| {
            // SAFETY: the caller's promise.
            match unsafe { scramjet_sim::run_blocks(&Own(body), launch, blocks.start as u32..blocks.end as u32) } {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(_ = failure.set(error)),
            }
        });
        failure.into_inner().map_or(Ok(()), |failure| Err(limits::launch_error(failure, type_name::<F>(), 0)))
    }
}
