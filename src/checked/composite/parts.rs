//! Each segment of some memory, lent to a function as a slice.

use crate::checked::offsets::are_steady;
use crate::checked::surveyed::{Bounds, run_segmented};
use crate::checked::*;
use crate::primitive::ForEach;
use scramjet_kernels::range::{Address, Counting, Discard, Map, Offsets, Read};
use std::marker::PhantomData;

/// Calls `f` once with the number and the items of each segment.
#[track_caller]
pub fn for_each_segment<O: Readable<Item: Integer>, D: Readable + Writable>(
    on: &impl Policy,
    offsets: O,
    data: D,
    f: impl Fn(usize, &mut [D::Item]) + Plain,
) -> Result<()> {
    // Lazy offsets could pass the check and then give two segments one item.
    if const { !are_steady::<O>() } {
        return lend_parts(on, collect(&on.for_inner_jobs(), offsets)?.view(), data, f);
    }
    lend_parts(on, offsets, data, f)
}

#[track_caller]
fn lend_parts<O: Readable<Item: Integer>, D: Readable + Writable>(
    on: &impl Policy,
    offsets: O,
    data: D,
    f: impl Fn(usize, &mut [D::Item]) + Plain,
) -> Result<()> {
    assert!(are_steady::<O>(), "the offsets cannot change their answers");
    let (items, extent) = reachable(on, &data)?;
    let items = Address::new(D::first_item(items).expect("the items lie side by side").cast_mut());
    let bounds = Bounds { items: extent, room: usize::MAX, grows: false };
    // SAFETY: the offsets stay as they are found, the items are borrowed uniquely, and the job evaluates each segment
    // once.
    unsafe {
        let job = move |raw: Offsets<O::Raw>, _| {
            let input = Map(Counting(0), with_part(raw, items, f));
            ForEach { len: raw.segments, input, output: Discard(PhantomData) }
        };
        run_segmented(on, (&offsets, bounds), (), |segments| Ok(segments.offsets.segments > 0), job).map(drop)
    }
}

/// # Safety
/// The closure is called at most once with each segment. Meanwhile the offsets are live, never fall and never change,
/// and nothing else uses the items that they cover, which lie side by side from `items` on.
unsafe fn with_part<T: Plain>(
    offsets: Offsets<impl Read<Item: Integer>>,
    items: Address<T>,
    f: impl Fn(usize, &mut [T]) + Plain,
) -> impl Fn(usize) + Plain {
    move |segment| {
        // SAFETY: the caller's promise, by which no two segments share an item.
        let part = unsafe {
            let (start, end) = (offsets.start(segment), offsets.start(segment + 1));
            std::slice::from_raw_parts_mut(items.at(offsets.first + start), end - start)
        };
        f(segment, part)
    }
}
