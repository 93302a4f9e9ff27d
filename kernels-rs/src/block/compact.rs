//! The last step of every selection: coalesced writes of items that lie packed in shared memory.

use super::Shared;
use crate::range::Write;
use crate::thread::{self, LANES, intrinsics};
use core::ops::Range;

/// Writes the staged items at `positions` to `output`, from index `to` and as far as `room`.
///
/// # Safety
/// The whole block, of `threads`, calls it. Those slots hold items, and those indices below `room` are live and the
/// block's alone.
#[inline]
pub unsafe fn drain<W: Write>(
    threads: usize,
    staged: Shared<W::Item>,
    positions: Range<u32>,
    output: &W,
    to: usize,
    room: usize,
) {
    let count = room.saturating_sub(to).min((positions.end - positions.start) as usize) as u32;
    // Each warp starts at a multiple of 32 in the output, so that its stores fill whole sectors.
    let mut k = (thread::index() as u32).wrapping_sub((to % LANES) as u32);
    if k >= threads as u32 {
        k = k.wrapping_add(threads as u32);
    }
    // Unrolled, the loop would take longer to start than to run.
    let step = intrinsics::opaque(threads as u32);
    while k < count {
        // SAFETY: `k` is below both limits.
        unsafe { output.put(to + k as usize, staged.get((positions.start + k) as usize)) };
        k += step;
    }
}
