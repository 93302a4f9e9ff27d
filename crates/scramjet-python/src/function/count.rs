//! How often each small integer occurs.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::with_word;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use scramjet::{Range, reduce};

/// The bytes of more would not fit an address.
const MOST_BINS: i64 = 1 << 59;

/// The bins that some signed integers of 4 or 8 bytes need, or `fewest` if that is more.
#[pyfunction]
pub fn needed_bins(py: Python, place: Place, items: Array, fewest: u64) -> PyResult<u64> {
    let widen = |a: (i64, i64), b: (i64, i64)| (a.0.min(b.0), a.1.max(b.1));
    let (least, greatest) = run!(py, place, |call| with_word!(items, W => {
        reduce(&call.on, call.read::<W>(&items)?.map(twice), (0, -1), widen)
    }))?;
    if least < 0 || greatest >= MOST_BINS {
        let item = if least < 0 { least } else { greatest };
        return Err(PyValueError::new_err(format!("`array` holds {item}, which cannot have a bin")));
    }
    Ok(fewest.max((greatest + 1).cast_unsigned()))
}

fn twice(item: impl Into<i64> + Copy) -> (i64, i64) {
    (item.into(), item.into())
}

/// Counts the signed integers of 4 or 8 bytes that are indices of `out`.
#[pyfunction]
pub fn bincount(py: Python, place: Place, items: Array, out: Array) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        scramjet::bincount(&call.on, call.read::<W>(&items)?, call.write::<usize>(&out)?, out.len())
    }))
}
