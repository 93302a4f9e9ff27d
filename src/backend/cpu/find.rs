//! Find: pieces are begun in order, and none after a hit.

use super::parts::parallel_for::parallel_until;
use super::*;
use crate::primitive::Find;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Flags that are evaluated with no branch between them, so that the loop vectorises.
const BATCH: usize = 32;

// SAFETY: it writes nothing.
unsafe impl<R: Read<Item = bool>> OnCpu for Find<R> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<usize> {
        let Self { len, input } = self;
        let lowest = &AtomicUsize::new(len);
        // SAFETY: the pieces are live.
        parallel_until(cores, len, 1, &move |indices| match unsafe { first_hit(input, indices) } {
            Some(hit) => {
                lowest.fetch_min(hit, Relaxed);
                ControlFlow::Break(())
            }
            None => ControlFlow::Continue(()),
        });
        Ok(lowest.load(Relaxed))
    }
}

/// # Safety
/// The indices are live.
#[inline]
unsafe fn first_hit<R: Read<Item = bool>>(input: R, indices: Range<usize>) -> Option<usize> {
    let mut start = indices.start;
    while indices.end - start >= BATCH {
        let mut flags = [false; BATCH];
        for (k, flag) in flags.iter_mut().enumerate() {
            // SAFETY: the batch lies inside `indices`.
            *flag = unsafe { input.get(start + k) };
        }
        if flags != [false; BATCH] {
            return flags.iter().position(|&flag| flag).map(|k| start + k);
        }
        start += BATCH;
    }
    // SAFETY: so does the rest.
    (start..indices.end).find(|&i| unsafe { input.get(i) })
}
