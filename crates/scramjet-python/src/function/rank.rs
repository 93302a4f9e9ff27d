//! Positions in sorted order, and the items at them.

use super::row_offsets;
use crate::array::Array;
use crate::call::{Place, run};
use crate::item::with_word;
use pyo3::prelude::*;
use scramjet::{Plain, Range, collect, counting, discard, gather, segmented_sort_by_key, tabulate, top_k_by_key};
use std::num::NonZeroUsize;

/// Writes the positions of as many of the largest items as `out` holds, or of the smallest.
#[pyfunction]
pub fn top_k(py: Python, place: Place, items: Array, out: Array, largest: bool) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        let keys = call.read::<W>(&items)?.map(items.dtype().key(!largest));
        top_k_by_key(&call.on, keys, counting(0i64), discard(), call.write(&out)?, out.len())
    }))
}

/// Writes, for each row, the positions within it that sort it.
#[pyfunction]
pub fn argsort_rows(
    py: Python,
    place: Place,
    items: Array,
    out: Array,
    width: NonZeroUsize,
    descending: bool,
) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        let mut keys = collect(&call.on, call.read::<W>(&items)?.map(items.dtype().key(descending)))?;
        let mut out = call.write::<i64>(&out)?;
        tabulate(&call.on, out.view_mut(), column(width))?;
        segmented_sort_by_key(&call.on, keys.view_mut(), out, row_offsets(&items, width))
    }))
}

/// For each row of `width` items, writes those at its `taken` positions.
#[pyfunction]
pub fn gather_rows(
    py: Python,
    place: Place,
    items: Array,
    positions: Array,
    out: Array,
    width: usize,
    taken: NonZeroUsize,
) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        let indices = call.read::<i64>(&positions)?.enumerate().map(flat_index(width, taken));
        gather(&call.on, indices, call.read::<W>(&items)?, call.write(&out)?)
    }))
}

fn column(width: NonZeroUsize) -> impl Fn(usize) -> i64 + Plain {
    move |i| (i % width) as i64
}

fn flat_index(width: usize, taken: NonZeroUsize) -> impl Fn((usize, i64)) -> usize + Plain {
    move |(i, position)| i / taken * width + position as usize
}
