//! The lowest index of a `true`, with an early exit.

use super::Tuning;
use crate::block::{Shared, arrives_last};
use crate::entry::Kernel;
use crate::range::{Address, Read, Write};
use crate::thread::{self, Shape, Share, intrinsics};

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 128, resident_blocks: 4 });

const MOST_ITEMS: usize = 16;

/// What the blocks share. It starts as zeros.
#[repr(C)]
pub struct Search {
    /// The complement of the lowest index found so far.
    best: u64,
    tickets: u64,
    arrivals: u32,
}

/// Blocks take tiles in order from a counter, and stop at one that lies after a hit. So however few blocks run at
/// once, little is read past the answer.
#[derive(Clone, Copy)]
pub struct Find<R, W, T> {
    /// The number of items.
    pub len: usize,
    /// The flags.
    pub input: R,
    /// Zeroed scratch.
    pub search: Address<Search>,
    /// Index 0 gets the answer, or `len` if there is none.
    pub result: W,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read<Item = bool>, W: Write<Item = usize>, T: Tuning> Find<R, W, T> {
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT, T::BYTES_PER_THREAD, MOST_ITEMS);
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    /// The block's next tile. Two slots are used in turn.
    const NEXT: Shared<usize> = Shared::alone(2);

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.len.div_ceil(T::THREADS).clamp(1, multiprocessors * T::PARAMETERS.resident_blocks)
    }

    /// The lowest hit so far, or `usize::MAX`.
    ///
    /// # Safety
    /// The scratch is live.
    #[inline]
    unsafe fn best(&self) -> usize {
        // SAFETY: the word is only used atomically.
        !unsafe { intrinsics::load_u64(&raw const (*self.search.at(0)).best) } as usize
    }

    /// Records a hit, if it is the lowest so far. Where hits are dense, the test spares most threads an atomic.
    ///
    /// # Safety
    /// The scratch is live.
    #[inline]
    unsafe fn report(&self, hit: Option<usize>) {
        // SAFETY: the word is only used atomically.
        unsafe {
            if let Some(i) = hit.filter(|&i| i < self.best()) {
                intrinsics::max_u64(&raw mut (*self.search.at(0)).best, !(i as u64));
            }
        }
    }

    /// This thread's first hit in a full tile.
    ///
    /// # Safety
    /// The tile lies below the length.
    #[inline]
    unsafe fn first_in_tile(&self, start: usize) -> Option<usize> {
        let (share, mut hits) = (Share::full(Self::SHAPE, start), 0u32);
        // SAFETY: the tile lies below the length.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                hits |= u32::from(self.input.item(&fetched, share, k)) << k;
            }
        }
        (hits != 0).then(|| share.index(hits.trailing_zeros() as usize))
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read<Item = bool>, W: Write<Item = usize>, T: Tuning> Kernel for Find<R, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = super::tuning::resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::NEXT.end();

    #[inline]
    unsafe fn run(&self) {
        let (full_tiles, leads, search) = (self.len / Self::TILE, thread::index() == 0, self.search.at(0));
        // SAFETY: only indices below the length are read, and the scratch is used atomically. A barrier lies between
        // the write of a slot and its reads, and another between those and the next write.
        unsafe {
            let claim = || if leads { intrinsics::add_u64(&raw mut (*search).tickets, 1) as usize } else { 0 };
            let (mut next, mut slot) = (if full_tiles > 0 { claim() } else { 0 }, 0);
            loop {
                if leads {
                    Self::NEXT.set(slot, next);
                }
                if !intrinsics::barrier_any(leads && next < full_tiles && next * Self::TILE < self.best()) {
                    break;
                }
                let tile = Self::NEXT.get(slot);
                (next, slot) = (claim(), 1 - slot);
                self.report(self.first_in_tile(tile * Self::TILE));
            }
            let first = (full_tiles * Self::TILE).saturating_add(intrinsics::block() as usize * T::THREADS);
            let mut rest =
                (first.saturating_add(thread::index())..self.len).step_by(intrinsics::blocks() as usize * T::THREADS);
            self.report(rest.find(|&i| self.input.get(i)));
            intrinsics::barrier();
            if leads && arrives_last(&raw mut (*search).arrivals) {
                self.result.put(0, self.len.min(self.best()));
            }
        }
    }
}
