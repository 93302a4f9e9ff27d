//! Searches.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::with_word;
use pyo3::prelude::*;
use scramjet::{Range, Side, mismatch_by};

/// Each input comes with its number of rows. `out` holds integers of either size.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn searchsorted(
    py: Python,
    place: Place,
    sorted: Array,
    sorted_rows: usize,
    needles: Array,
    needle_rows: usize,
    out: Array,
    right: bool,
) -> PyResult<()> {
    let side = if right { Side::Right } else { Side::Left };
    run!(py, place, |call| with_word!(sorted, W => with_word!(out, I => {
        let key = sorted.dtype().key::<W>(false);
        let (sorted, needles) = (call.read(&sorted)?.map(key), call.read(&needles)?.map(key));
        scramjet::searchsorted(&call.on, (sorted, sorted_rows), (needles, needle_rows), call.write::<I>(&out)?, side)
    })))
}

#[pyfunction]
pub fn mismatch(py: Python, place: Place, left: Array, right: Array) -> PyResult<Option<usize>> {
    run!(py, place, |call| with_word!(left, W => {
        mismatch_by(&call.on, call.read::<W>(&left)?, call.read(&right)?, left.dtype().equal())
    }))
}
