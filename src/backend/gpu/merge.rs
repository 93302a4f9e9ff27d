//! Merge: one launch splits the input into tiles, and one merges each.

use super::*;
use crate::primitive::Merge;
use scramjet_kernels::kernel::splits::{FindSplits, Splits};
use scramjet_kernels::kernel::{Sides, merge};
use scramjet_kernels::range::{Chain, Counting, MapWrite};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[A, B, F: Relation<W::Item>, W: Write] Merge<A, B, F, W>
    where [A: Read<Item = W::Item>, B: Read<Item = W::Item>] {
        type Tuning = merge::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, _, tuning) {
            // SAFETY: the job's conditions are the kernels'.
            unsafe {
                if const { size_of::<W::Item>() <= LARGEST_STAGED } {
                    launch_merge(limit, steps, self.sides, self.output, tuning)
                } else {
                    launch_merge(limit, steps, index_sides(self.sides), index_output(self.sides, self.output), tuning)
                }
            }
        }
    }
}

/// # Safety
/// The conditions of a `Merge` hold.
unsafe fn launch_merge<A, B, F, W, T>(
    limit: impl Limit<[StoredLen; 2]>,
    steps: &mut Recorder<impl Target>,
    sides: Sides<A, B, F>,
    output: W,
    tuning: T,
) where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Relation<W::Item>,
    W: Write,
    T: Tuning,
{
    if sides.total() == 0 {
        return;
    }
    // SAFETY: the caller's promise, and the splits are made for this grid.
    unsafe {
        let (splits, tiles) = split::<A, B, F, false>(limit, steps, sides, merge::Merge::<A, B, F, W, T>::TILE_LEN);
        limit.launch(steps, merge::Merge { sides, splits, tiles: tiles as u32, output, tuning }, tiles)
    }
}

/// The splits between tiles, and the number of tiles: at least one.
///
/// # Safety
/// Both sides are live.
pub(super) unsafe fn split<A, B, F, const BALANCED: bool>(
    limit: impl Limit<[StoredLen; 2]>,
    steps: &mut Recorder<impl Target>,
    sides: Sides<A, B, F>,
    tile_len: usize,
) -> (Splits, usize)
where
    A: Read,
    B: Read<Item = A::Item>,
    F: Relation<A::Item>,
{
    let tiles = sides.total().div_ceil(tile_len).max(1);
    let splits = Splits(steps.uninit(tiles - 1));
    if tiles > 1 {
        let blocks = FindSplits::<A, B, F, BALANCED>::blocks(tiles);
        // SAFETY: the caller's promise, and there is a slot for each split.
        unsafe { limit.launch(steps, FindSplits::<A, B, F, BALANCED> { sides, tile_len, splits }, blocks) };
    }
    (splits, tiles)
}

/// The item at an index into both sides, the left one first.
///
/// # Safety
/// The index is below their total length.
unsafe fn item_at<A: Read, B: Read<Item = A::Item>, F>(sides: &Sides<A, B, F>, i: usize) -> A::Item {
    // SAFETY: the caller's promise.
    unsafe { Chain { front: sides.left, back: sides.right, split: sides.left_len }.get(i) }
}

/// The indices of both sides, in the order of their items.
pub(super) fn index_sides<A: Read, B: Read<Item = A::Item>, F: Relation<A::Item>>(
    sides: Sides<A, B, F>,
) -> Sides<Counting<usize>, Counting<usize>, impl Relation<usize>> {
    let Sides { left_len, right_len, .. } = sides;
    // SAFETY: a kernel compares only items of its sides.
    let less = move |i, j| unsafe { (sides.less)(item_at(&sides, i), item_at(&sides, j)) };
    Sides { left: Counting(0), left_len, right: Counting(left_len), right_len, less }
}

/// An output that takes the indices of [`index_sides`] and writes their items.
pub(super) fn index_output<A: Read, B: Read<Item = A::Item>, F: Plain, W: Write<Item = A::Item>>(
    sides: Sides<A, B, F>,
    output: W,
) -> impl Write<Item = usize> {
    // SAFETY: a kernel writes only items of its sides.
    MapWrite::new(output, move |i| unsafe { item_at(&sides, i) })
}
