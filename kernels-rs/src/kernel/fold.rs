//! A fold in no particular order: each thread adds its items to an accumulator of its own.

use super::Tuning;
use super::grid_stride::{each_own_item, each_own_lookup};
use super::shortened::Shorten;
use super::tuning::resident;
use crate::block::Shared;
use crate::entry::Kernel;
use crate::range::{Memory, Read, StoredLen, Write};
use crate::thread::{self, LANES, Shape, intrinsics, max};
use crate::{Operator, Plain, warp};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 128, resident_blocks: 4 });
// Adjacent rows look up adjacent things, so the memory that a large block asks for lies close together.
tuning!(pub ForLookups { threads: 1024, resident_blocks: 1 });

/// Blocks launched for each one that can be resident, so that multiprocessors finish together.
const WAVES: usize = 4;
/// The same for lookups, where a block takes few items, as long as each of its threads still gets some.
const LOOKUP_WAVES: usize = 30;
const LEAST_LOOKUPS: usize = 4;
const MOST_ITEMS: usize = 16;
const LARGEST_SHARED: usize = 64;
/// Where closures are most of the work, more copies of them only take registers.
const MOST_COSTLY_ITEMS: usize = 4;
/// A thread takes at least one item for this many bytes of its accumulator, which pays for merging and storing it.
const BYTES_PER_ITEM: usize = 8;

/// Leaves an accumulator for each block, or for each warp if it is large.
#[derive(Clone, Copy)]
pub struct Fold<R, A, F, M, T> {
    /// The number of items.
    pub len: usize,
    /// The items.
    pub input: R,
    /// What each accumulator starts as.
    pub init: A,
    /// Adds an item to an accumulator.
    pub step: F,
    /// Makes one accumulator of two.
    pub merge: M,
    /// Room for [`PARTIALS`](Self::PARTIALS) accumulators for each block.
    pub partials: Memory<A>,
    /// The tuning.
    pub tuning: T,
}

impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: Operator<A>, T: Tuning> Fold<R, A, F, M, T> {
    const SHAPE: Shape = {
        let is_costly = R::FOOTPRINT.stored == 0 || size_of::<A>() > 64;
        let most = if is_costly { MOST_COSTLY_ITEMS } else { MOST_ITEMS };
        Shape::wide(R::FOOTPRINT, T::BYTES_PER_THREAD, most)
    };

    /// The accumulators that a block leaves.
    pub const PARTIALS: usize = if size_of::<A>() <= LARGEST_SHARED { 1 } else { T::WARPS };
    const WARP_FOLDS: Shared<A> = Shared::alone(if Self::PARTIALS == 1 { T::WARPS } else { 0 });

    /// The size of the grid, if a thread should take no more than about `longest_run` items.
    pub fn blocks(len: usize, longest_run: usize, multiprocessors: usize) -> usize {
        let with_items = |items: usize| len.div_ceil(T::THREADS.saturating_mul(items));
        let resident = multiprocessors * T::PARAMETERS.resident_blocks;
        let (least_items, wanted) = if R::FOOTPRINT.looks_up {
            (1, with_items(LEAST_LOOKUPS).clamp(2 * resident, LOOKUP_WAVES * resident))
        } else {
            (Self::SHAPE.items(), WAVES * resident)
        };
        with_items(longest_run).max(wanted).min(with_items(max(least_items, size_of::<A>() / BYTES_PER_ITEM))).max(1)
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: Operator<A>, T: Tuning> Kernel
    for Fold<R, A, F, M, T>
{
    const THREADS: usize = T::THREADS;
    // An item is added as soon as it is made, so only the accumulator takes registers for long.
    const RESIDENT_BLOCKS: usize = resident::<T>(max(size_of::<A>(), R::FOOTPRINT.largest / 4));
    const SHARED_BYTES: usize = Self::WARP_FOLDS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole warp is here, each lane has an accumulator, and each warp a slot. A barrier parts its two uses.
        unsafe {
            let mut own = self.init;
            let visit = |item| (self.step)(&mut own, item);
            if const { R::FOOTPRINT.looks_up } {
                each_own_lookup(&self.input, self.len, T::THREADS, visit);
            } else {
                each_own_item(&self.input, self.len, Self::SHAPE, T::THREADS, visit);
            }
            let (mut merged, mut slot) = (warp::reduce(MaybeUninit::new(own), LANES, self.merge), thread::warp());
            if const { Self::PARTIALS == 1 } {
                if thread::lane() == 0 {
                    Self::WARP_FOLDS.write(slot, merged);
                }
                intrinsics::barrier();
                if thread::warp() > 0 {
                    return;
                }
                (merged, slot) =
                    (warp::reduce(Self::WARP_FOLDS.read(thread::lane() % T::WARPS), T::WARPS, self.merge), 0);
            }
            if thread::lane() == 0 {
                self.partials.put(intrinsics::block() as usize * Self::PARTIALS + slot, merged.assume_init());
            }
        }
    }
}

// SAFETY: any grid suits any length.
unsafe impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: Operator<A>, T: Tuning> Shorten<StoredLen>
    for Fold<R, A, F, M, T>
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        true
    }
}
