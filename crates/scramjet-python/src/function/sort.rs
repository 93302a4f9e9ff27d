//! Sorts of one row. The three share their kernels with one another and with `filter_unkept`.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::{with_item, with_word};
use pyo3::prelude::*;
use scramjet::{collect, copy, sequence};

#[pyfunction]
pub fn sort(py: Python, place: Place, items: Array, out: Array) -> PyResult<()> {
    run!(py, place, |call| with_item!(items, T => {
        let mut out = call.write::<T>(&out)?;
        copy(&call.on, call.read(&items)?, out.view_mut())?;
        scramjet::sort(&call.on, out)
    }))
}

#[pyfunction]
pub fn argsort(py: Python, place: Place, items: Array, out: Array) -> PyResult<()> {
    run!(py, place, |call| with_item!(items, T => {
        let (mut keys, mut out) = (collect(&call.on, call.read::<T>(&items)?)?, call.write::<i64>(&out)?);
        sequence(&call.on, out.view_mut(), 0, 1)?;
        scramjet::sort_by_key(&call.on, keys.view_mut(), out)
    }))
}

#[pyfunction]
pub fn sort_by_key(
    py: Python,
    place: Place,
    keys: Array,
    values: Array,
    out_keys: Array,
    out_values: Array,
) -> PyResult<()> {
    run!(py, place, |call| with_item!(keys, K => with_word!(values, V => {
        let (mut out_keys, mut out_values) = (call.write::<K>(&out_keys)?, call.write::<V>(&out_values)?);
        copy(&call.on, call.read(&keys)?, out_keys.view_mut())?;
        copy(&call.on, call.read(&values)?, out_values.view_mut())?;
        scramjet::sort_by_key(&call.on, out_keys, out_values)
    })))
}
