//! The last step of every selection: writing the kept items, as far as the output has room.

use super::Shared;
use crate::range::Write;
use crate::thread::{self, LANES, intrinsics};
use core::ops::Range;

/// An output, and how many items it can take.
#[derive(Clone, Copy)]
pub struct Outlet<W> {
    /// Where items go.
    pub output: W,
    /// Items past this many are counted but not written.
    pub room: usize,
}

impl<W: Write> Outlet<W> {
    /// Writes item `i`, if there is room for it.
    ///
    /// # Safety
    /// Indices below the room are live, and no other thread uses index `i`.
    #[inline]
    pub unsafe fn put(&self, i: usize, item: W::Item) {
        if i < self.room {
            // SAFETY: the caller's promise.
            unsafe { self.output.put(i, item) }
        }
    }

    /// Writes the staged items at `positions`, from index `to` and as far as there is room. The stores coalesce.
    ///
    /// # Safety
    /// The whole block, of `threads`, calls it. Those slots hold items, and those indices are live and the block's.
    #[inline]
    pub unsafe fn drain(&self, threads: usize, staged: Shared<W::Item>, positions: Range<u32>, to: usize) {
        let count = self.room.saturating_sub(to).min((positions.end - positions.start) as usize) as u32;
        // Each warp starts at a multiple of 32 in the output, so that its stores fill whole sectors.
        let mut k = (thread::index() as u32).wrapping_sub((to % LANES) as u32);
        if k >= threads as u32 {
            k = k.wrapping_add(threads as u32);
        }
        // Unrolled, the loop would take longer to start than to run.
        let step = intrinsics::opaque(threads as u32);
        while k < count {
            // SAFETY: `k` is below both limits.
            unsafe { self.output.put(to + k as usize, staged.get((positions.start + k) as usize)) };
            k += step;
        }
    }
}
