//! Reads each item and writes it to the same index.

use super::Tuning;
use super::shortened::{Refit, Shorten};
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::{self, Items, Shape, Share, intrinsics};

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 32, resident_blocks: 1 });
// For a gather, whose loads are scattered as a closure's lookups are.
tuning!(pub ForLookups { threads: 256, bytes_per_thread: 32, resident_blocks: 1, spreads_short_inputs: true });

const MOST_ITEMS: usize = 16;
/// Where nothing is stored the closures are all the work, and copies of them only cost build time.
const MOST_COMPUTED_ITEMS: usize = 2;
/// A large GPU runs about this many threads at once. Fewer lookups get a thread each, so that none waits for another.
const FEWEST_TILED_LOOKUPS: usize = 1 << 18;

/// The first blocks take a full tile each; the rest take what is left, an item to a thread.
#[derive(Clone, Copy)]
pub struct ForEach<R, W, T> {
    /// The number of items.
    pub len: usize,
    /// Where they come from.
    pub input: R,
    /// Where they go. It may be the memory that `input` reads at the same index.
    pub output: W,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, W: Write<Item = R::Item>, T: Tuning> ForEach<R, W, T> {
    const SHAPE: Shape = {
        let footprint = R::FOOTPRINT.then(W::FOOTPRINT);
        let most = if footprint.stored == 0 { MOST_COMPUTED_ITEMS } else { MOST_ITEMS };
        let shape = Shape::wide(footprint, T::BYTES_PER_THREAD, most);
        // Writes that are made an item at a time coalesce only if adjacent lanes have adjacent items.
        let writes_singly = W::FOOTPRINT.stored > 0 && W::FOOTPRINT.widest == 0 && footprint.widest >= size_of::<u32>();
        if footprint.looks_up || writes_singly { Shape { width: 1, rounds: shape.items() } } else { shape }
    };
    const TILE: usize = T::THREADS * Self::SHAPE.items();
    const SPREADS: bool = R::FOOTPRINT.looks_up || T::PARAMETERS.spreads_short_inputs;

    #[inline]
    fn full_tiles(&self) -> usize {
        if Self::SPREADS && self.len < FEWEST_TILED_LOOKUPS { 0 } else { self.len / Self::TILE }
    }

    /// The size of the grid.
    pub fn blocks(&self) -> usize {
        self.full_tiles() + (self.len - self.full_tiles() * Self::TILE).div_ceil(T::THREADS)
    }

    /// A grid that suits every length up to this one.
    pub fn most_blocks(&self) -> usize {
        let untiled = if Self::SPREADS { FEWEST_TILED_LOOKUPS } else { Self::TILE };
        self.len / Self::TILE + untiled.min(self.len).div_ceil(T::THREADS)
    }

    /// As [`Read::load`], but the lanes start each item together.
    ///
    /// ptxas does not bring lanes together after a loop that can panic, so each item would split the warp further.
    ///
    /// # Safety
    /// The whole warp calls it, with a full share of this kernel's shape whose indices are live.
    #[inline]
    unsafe fn load_in_step(&self, share: Share) -> Items<R::Item> {
        let mut items = Items::new();
        // SAFETY: the whole warp is here, and the shape leaves room for every slot.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                if k > 0 {
                    intrinsics::warp_barrier();
                }
                items.set(k, self.input.item(&fetched, share, k));
            }
        }
        items
    }
}

// SAFETY: it uses no shared memory.
unsafe impl<R: Read, W: Write<Item = R::Item>, T: Tuning> Kernel for ForEach<R, W, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = T::PARAMETERS.resident_blocks;

    #[inline]
    unsafe fn run(&self) {
        let (block, full_tiles) = (intrinsics::block() as usize, self.full_tiles());
        // SAFETY: each index below the length belongs to one thread, which reads it before it writes it.
        unsafe {
            if block < full_tiles {
                let share = Share::full(Self::SHAPE, block * Self::TILE);
                let items = if R::FOOTPRINT.looks_up { self.load_in_step(share) } else { self.input.load(share) };
                self.output.store(share, |k| items.get(k));
            } else {
                let i = full_tiles * Self::TILE + (block - full_tiles) * T::THREADS + thread::index();
                if i < self.len {
                    put_whole(&self.output, i, self.input.get(i));
                }
            }
        }
    }
}

/// As [`Write::put`], but it writes the item's padding too, as a full tile does.
///
/// # Safety
/// As for `put`.
#[inline]
pub(super) unsafe fn put_whole<W: Write>(output: &W, i: usize, item: W::Item) {
    // SAFETY: the share has only index `i`, and one slot suits every footprint.
    unsafe { output.store(Share::alone(Shape { width: 1, rounds: 1 }, i).truncated(1), |_| item) }
}

// SAFETY: a block past the length has no index to work on.
unsafe impl<R: Read, W: Write<Item = R::Item>, T: Tuning, L: Refit<(R, W)>> Shorten<L> for ForEach<R, W, T> {
    #[inline]
    unsafe fn shorten(&mut self, len: L) -> bool {
        // SAFETY: the caller's promise.
        (self.len, (self.input, self.output)) = unsafe { len.refit(self.len, (self.input, self.output)) };
        true
    }
}
