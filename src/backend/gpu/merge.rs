//! Merge and the set operations: one launch splits the input into tiles, and one works on them.

use super::{Call, LARGEST_STAGED, OnGpu, scratch};
use crate::Result;
use crate::primitive::{Merge, SetOperation};
use scramjet_kernels::Plain;
use scramjet_kernels::kernel::select::Outlet;
use scramjet_kernels::kernel::splits::{FindSplits, Splits};
use scramjet_kernels::kernel::{SetRule, Sides, Tuning, merge, set_operation};
use scramjet_kernels::range::{Chain, Counting, MapWrite, Read, Write};

impl<A, B, F, W> OnGpu for Merge<A, B, F, W>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
{
    type Tuning = merge::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if const { size_of::<W::Item>() <= LARGEST_STAGED } {
                launch_merge(call, self.sides, self.output, tuning)
            } else {
                launch_merge(call, index_sides(self.sides), index_output(self.sides, self.output), tuning)
            }
        }
    }
}

impl<A, B, F, W, K> OnGpu for SetOperation<A, B, F, W, K>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
    K: SetRule,
{
    type Tuning = set_operation::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = usize>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let Self { sides, output, room, rule } = self;
        // SAFETY: the job's conditions are the kernels'.
        unsafe {
            if const { size_of::<W::Item>() <= LARGEST_STAGED } {
                launch_set(call, sides, Outlet { output, room }, rule, result, tuning)
            } else {
                let outlet = Outlet { output: index_output(sides, output), room };
                launch_set(call, index_sides(sides), outlet, rule, result, tuning)
            }
        }
    }
}

unsafe fn launch_merge<A, B, F, W, T>(call: &mut impl Call, sides: Sides<A, B, F>, output: W, tuning: T) -> Result<()>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
    T: Tuning,
{
    if sides.total() == 0 {
        return Ok(());
    }
    // SAFETY: the caller's promise, and the splits are made for this grid.
    unsafe {
        let (splits, tiles) = split::<A, B, F, false>(call, sides, merge::Merge::<A, B, F, W, T>::TILE_LEN)?;
        call.launch(merge::Merge { sides, splits, output, tuning }, tiles)
    }
}

unsafe fn launch_set<A, B, F, W, K, C, T>(
    call: &mut impl Call,
    sides: Sides<A, B, F>,
    outlet: Outlet<W>,
    rule: K,
    count: C,
    tuning: T,
) -> Result<()>
where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Fn(W::Item, W::Item) -> bool + Plain,
    W: Write,
    K: SetRule,
    C: Write<Item = usize>,
    T: Tuning,
{
    let tile_len = set_operation::SetOperation::<A, B, F, W, C, K, T>::TILE_LEN;
    // SAFETY: the caller's promise, and the splits and the look-back are made for its tiles.
    unsafe {
        let (splits, tiles) = split::<A, B, F, true>(call, sides, tile_len)?;
        let look_back = scratch::look_back(call, tiles, false)?;
        let kernel = set_operation::SetOperation { sides, splits, outlet, look_back, count, rule, tuning };
        call.launch(kernel, kernel.blocks(call.multiprocessors()))
    }
}

/// The splits between tiles, and the number of tiles: at least one.
unsafe fn split<A, B, F, const BALANCED: bool>(
    call: &mut impl Call,
    sides: Sides<A, B, F>,
    tile_len: usize,
) -> Result<(Splits, usize)>
where
    A: Read,
    B: Read<Item = A::Item>,
    F: Fn(A::Item, A::Item) -> bool + Plain,
{
    let tiles = sides.total().div_ceil(tile_len).max(1);
    let splits = Splits(scratch::uninit(call, tiles - 1)?);
    if tiles > 1 {
        let blocks = FindSplits::<A, B, F, BALANCED>::blocks(tiles);
        // SAFETY: the caller's promise, and there is a slot for each split.
        unsafe { call.launch(FindSplits::<A, B, F, BALANCED> { sides, tile_len, splits }, blocks)? };
    }
    Ok((splits, tiles))
}

/// The item at an index into both sides, the left one first. The index must be below their total length.
unsafe fn item_at<A: Read, B: Read<Item = A::Item>, F>(sides: &Sides<A, B, F>, i: usize) -> A::Item {
    // SAFETY: the caller's promise.
    unsafe { Chain { front: sides.left, back: sides.right, split: sides.left_len }.get(i) }
}

/// The indices of both sides, in the order of their items.
fn index_sides<A: Read, B: Read<Item = A::Item>, F: Fn(A::Item, A::Item) -> bool + Plain>(
    sides: Sides<A, B, F>,
) -> Sides<Counting<usize>, Counting<usize>, impl Fn(usize, usize) -> bool + Plain> {
    let Sides { left_len, right_len, .. } = sides;
    // SAFETY: a kernel compares only items of its sides.
    let less = move |i, j| unsafe { (sides.less)(item_at(&sides, i), item_at(&sides, j)) };
    Sides { left: Counting(0), left_len, right: Counting(left_len), right_len, less }
}

/// An output that takes the indices of [`index_sides`] and writes their items.
fn index_output<A: Read, B: Read<Item = A::Item>, F: Plain, W: Write<Item = A::Item>>(
    sides: Sides<A, B, F>,
    output: W,
) -> impl Write<Item = usize> {
    // SAFETY: a kernel writes only items of its sides.
    MapWrite::new(output, move |i| unsafe { item_at(&sides, i) })
}
