//! What the threads of a block do together. Every thread must call each function here at the same time.

mod digit_bins;
mod digit_look_back;
mod key_folds;
mod key_table;
mod look_back;
mod merge;
mod merge_io;
mod outlet;
mod pipeline;
mod segmented_sort;
mod shared;
mod sort;
mod table;

pub use digit_bins::DigitBins;
pub use digit_look_back::DigitLookBack;
pub use key_folds::{KeyFolds, Numbered};
pub use key_table::KeyTable;
pub use look_back::{LookBack, LookBackShared};
pub use merge::{Cursor, MergeTile};
pub use merge_io::Span;
pub use outlet::Outlet;
pub use pipeline::PipelineShared;
pub use segmented_sort::SegmentedSorter;
pub use shared::{Shared, SharedLayout};
pub use sort::Sorter;
pub use table::Table;

use crate::thread::{self, LANES, intrinsics};

/// The number of this block's tile: blocks take tiles in the order in which they start.
///
/// So every tile before it belongs to a block that is running or done, and waiting for one cannot deadlock.
///
/// # Safety
/// The whole block calls it, once. `tickets` started the launch at 0, unless the grid is one block.
#[inline]
pub unsafe fn claim_tile(tickets: *mut u32, slot: Shared<u32>) -> usize {
    if intrinsics::blocks() == 1 {
        return 0;
    }
    // SAFETY: the barrier orders the one write before the reads.
    unsafe {
        if thread::index() == 0 {
            slot.set(0, intrinsics::take_ticket(tickets));
        }
        intrinsics::barrier();
        slot.get(0) as usize
    }
}

/// Whether this block is the last of the grid to get here. If so it sees what the others wrote before they did.
///
/// # Safety
/// One thread of each block calls it, once. `arrivals` started the launch at 0.
#[inline]
pub unsafe fn arrives_last(arrivals: *mut u32) -> bool {
    intrinsics::fence();
    // SAFETY: the counter is only used atomically.
    let last = unsafe { intrinsics::add_u32(arrivals, 1) } == intrinsics::blocks() - 1;
    if last {
        intrinsics::fence();
    }
    last
}

/// The sum of `total` over the warps before this one, and over all. It includes a barrier.
///
/// # Safety
/// The whole block calls it, with one `total` for each warp. `slots` has one word for each warp, and is not in use.
#[inline]
pub unsafe fn sum_warps(total: u32, slots: Shared<u32>) -> (u32, u32) {
    // SAFETY: the caller's promise.
    unsafe { fold_warps(total, slots, 0, u32::wrapping_add) }
}

/// As [`sum_warps`], for any operator with an identity. A warp's `total` is that of its last lane.
///
/// # Safety
/// The whole block calls it. `slots` has one for each warp, and is not in use.
#[inline]
pub unsafe fn fold_warps<T: Copy>(total: T, slots: Shared<T>, identity: T, op: impl Fn(T, T) -> T) -> (T, T) {
    // SAFETY: the barrier orders the writes before the reads.
    unsafe {
        if thread::lane() == LANES - 1 {
            slots.set(thread::warp(), total);
        }
        intrinsics::barrier();
        let (mut before, mut all) = (identity, identity);
        for warp in 0..slots.len() {
            if warp == thread::warp() {
                before = all;
            }
            all = op(all, slots.get(warp));
        }
        (before, all)
    }
}
