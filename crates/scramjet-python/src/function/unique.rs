//! Runs of equal items.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::{Order, with_word};
use pyo3::prelude::*;
use scramjet::{counting, scatter, tabulate, tabulated, unique_by_key_copy_by};

/// The first pair of each run of keys that are `==`.
#[pyfunction]
pub fn unique_by_key(
    py: Python,
    place: Place,
    keys: Array,
    values: Array,
    out_keys: Array,
    out_values: Array,
) -> PyResult<usize> {
    run!(py, place, |call| with_word!(keys, K => with_word!(values, V => {
        let (out_keys, out_values) = (call.write::<K>(&out_keys)?, call.write::<V>(&out_values)?);
        let equal = Order::of(keys.dtype()).equal(false);
        unique_by_key_copy_by(&call.on, call.read(&keys)?, call.read(&values)?, out_keys, out_values, equal)
    })))
}

/// The first item of each run, and its position.
#[pyfunction]
pub fn run_starts(
    py: Python,
    place: Place,
    items: Array,
    out: Array,
    starts: Array,
    nans_match: bool,
) -> PyResult<usize> {
    run!(py, place, |call| with_word!(items, W => {
        let (out, starts, equal) = (call.write::<W>(&out)?, call.write(&starts)?, Order::of(items.dtype()).equal(nans_match));
        unique_by_key_copy_by(&call.on, call.read(&items)?, counting(0i64), out, starts, equal)
    }))
}

/// The length of each of the runs that make up `len` items.
#[pyfunction]
pub fn run_lengths(py: Python, place: Place, starts: Array, out: Array, len: i64) -> PyResult<()> {
    run!(py, place, |call| {
        let starts = call.read::<i64>(&starts)?;
        let end = move |run: usize| if run + 1 < starts.len() { starts[run + 1] } else { len };
        tabulate(&call.on, call.write(&out)?, move |run| end(run) - starts[run])
    })
}

/// Writes the number of each sorted item's run to the position that it came from.
#[pyfunction]
pub fn run_numbers(py: Python, place: Place, starts: Array, positions: Array, out: Array) -> PyResult<()> {
    run!(py, place, |call| {
        let starts = call.read::<i64>(&starts)?;
        let runs =
            tabulated(positions.len(), move |i| starts[..].partition_point(|&start| start <= i as i64) as i64 - 1);
        scatter(&call.on, runs, call.read::<i64>(&positions)?, call.write(&out)?)
    })
}
