//! The lowest index of a `true`, with an early exit.

use super::{Tile, Tuning};
use crate::block::arrives_last;
use crate::entry::Kernel;
use crate::range::{Address, Read, Write};
use crate::thread::{self, Shape, Share, intrinsics};

/// The default tuning. `RESIDENT` is also the number of blocks launched for each multiprocessor.
pub type Default = Tile<256, 128, 4>;

const MOST_ITEMS: usize = 16;

/// What the blocks share. It starts as zeros.
#[repr(C)]
pub struct Search {
    /// The complement of the lowest index found so far.
    best: u64,
    arrivals: u32,
}

/// The grid sweeps the range from the front. One thread of each block watches for a hit in an earlier tile.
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
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT, T::BYTES, MOST_ITEMS);
    const TILE: usize = T::THREADS * Self::SHAPE.items();

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.len.div_ceil(T::THREADS).clamp(1, multiprocessors * T::RESIDENT)
    }

    /// This thread's first hit in a full tile.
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

impl<R: Read<Item = bool>, W: Write<Item = usize>, T: Tuning> Kernel for Find<R, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = super::tuning::resident::<T>(R::FOOTPRINT.largest);
    // Barriers only pass on a reason to stop, and do not wait for a thread that has panicked.
    const COOPERATIVE: bool = false;

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks) = (intrinsics::block() as usize, intrinsics::blocks() as usize);
        let (full_tiles, leads) = (self.len / Self::TILE, thread::index() == 0);
        // SAFETY: only indices below the length are read, the scratch is used atomically, and loop exits are uniform.
        unsafe {
            let best = &raw mut (*self.search.at(0)).best;
            let (mut tile, mut hit, mut stop) = (block, None, false);
            while tile < full_tiles && !stop {
                hit = self.first_in_tile(tile * Self::TILE);
                let known = if leads && hit.is_none() { !intrinsics::load_u64(best) } else { u64::MAX };
                tile += blocks;
                stop = intrinsics::barrier_any(hit.is_some() || (known / Self::TILE as u64) < tile as u64);
            }
            let mut i = full_tiles * Self::TILE + block * T::THREADS + thread::index();
            while !stop && hit.is_none() && i < self.len {
                hit = self.input.get(i).then_some(i);
                i = i.saturating_add(blocks * T::THREADS);
            }
            // Where hits are dense, the load spares most threads an atomic on one address.
            if let Some(i) = hit.filter(|&i| (i as u64) < !intrinsics::load_u64(best)) {
                intrinsics::max_u64(best, !(i as u64));
            }
            intrinsics::barrier();
            if leads && arrives_last(&raw mut (*self.search.at(0)).arrivals) {
                self.result.put(0, self.len.min(!intrinsics::load_u64(best) as usize));
            }
        }
    }
}
