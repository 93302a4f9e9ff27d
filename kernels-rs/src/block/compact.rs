//! The back half of every selection: from each warp's count of kept items to coalesced writes at the right place.

use super::{LookBack, Relay, Shared, sum_warps};
use crate::range::Write;
use crate::thread::{self, LANES};
use core::mem::MaybeUninit;

/// The shared memory of a compaction, apart from the items themselves.
#[derive(Clone, Copy)]
pub struct Compactor {
    relay: Relay<usize>,
    counts: Shared<u32>,
}

impl Compactor {
    /// For a block of `threads`, from byte `offset` on.
    #[inline]
    pub const fn at(offset: usize, threads: usize) -> Self {
        let relay = Relay::at(offset);
        Self { relay, counts: Shared::at(relay.end(), threads / LANES) }
    }

    /// The first byte after it.
    #[inline]
    pub const fn end(self) -> usize {
        self.counts.end()
    }

    /// The number of this block's tile.
    ///
    /// # Safety
    /// The whole block calls it, then [`count`](Self::count), then [`offset`](Self::offset), each once.
    #[inline]
    pub unsafe fn claim(self, chain: &LookBack<usize>) -> usize {
        // SAFETY: the caller's promise.
        unsafe { chain.claim(self.relay) }
    }

    /// How many items the warps before this one keep, and how many the tile keeps. It includes a barrier.
    ///
    /// # Safety
    /// See [`claim`](Self::claim).
    #[inline]
    pub unsafe fn count(self, chain: &LookBack<usize>, tile: usize, kept_by_warp: u32) -> (u32, u32) {
        // SAFETY: the caller's promise.
        unsafe {
            let (before, kept) = sum_warps(kept_by_warp, self.counts);
            chain.post(tile, MaybeUninit::new(kept as usize));
            (before, kept)
        }
    }

    /// How many items the tiles before this one keep. It includes a barrier.
    ///
    /// # Safety
    /// See [`claim`](Self::claim).
    #[inline]
    pub unsafe fn offset(self, chain: &LookBack<usize>, tile: usize, kept: u32) -> usize {
        // SAFETY: the caller's promise.
        unsafe { chain.prefix(self.relay, tile, MaybeUninit::new(kept as usize), usize::wrapping_add) }
            .kept()
            .unwrap_or(0)
    }

    /// Writes the staged items at `positions` to `output`, from index `to` and as far as `room`.
    ///
    /// # Safety
    /// The whole block calls it. Those slots hold items, and those indices below `room` are live and the block's alone.
    #[inline]
    pub unsafe fn drain<W: Write>(
        self,
        staged: Shared<W::Item>,
        positions: core::ops::Range<u32>,
        output: &W,
        to: usize,
        room: usize,
    ) {
        let threads = (self.counts.len() * LANES) as u32;
        let count = room.saturating_sub(to).min((positions.end - positions.start) as usize) as u32;
        // Each warp starts at a multiple of 32 in the output, so that its stores fill whole sectors.
        let mut k = (thread::index() as u32).wrapping_sub((to % LANES) as u32);
        if k >= threads {
            k = k.wrapping_add(threads);
        }
        while k < count {
            // SAFETY: `k` is below both limits.
            unsafe { output.put(to + k as usize, staged.get((positions.start + k) as usize)) };
            k += threads;
        }
    }
}
