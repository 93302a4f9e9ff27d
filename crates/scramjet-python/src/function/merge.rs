//! Two arrays into one.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::{Order, with_item, with_word};
use pyo3::prelude::*;
use scramjet::{Error, Range, copy, merge_by, transform};
use scramjet::{set_difference_by, set_intersection_by, set_symmetric_difference_by, set_union_by};

#[pyfunction]
pub fn merge(py: Python, place: Place, left: Array, right: Array, out: Array) -> PyResult<()> {
    run!(py, place, |call| with_word!(left, W => {
        merge_by(&call.on, call.read::<W>(&left)?, call.read(&right)?, call.write(&out)?, Order::of(left.dtype()).less())
    }))
}

/// `out` has room for any result of sorted sides.
#[pyfunction]
pub fn set_operation(py: Python, place: Place, left: Array, right: Array, out: Array, name: &str) -> PyResult<usize> {
    run!(py, place, |call| with_word!(left, W => {
        let (on, less) = (&call.on, Order::of(left.dtype()).less::<W>());
        let (left, right, out) = (call.read(&left)?, call.read(&right)?, call.write(&out)?);
        match name {
            "union" => set_union_by(on, left, right, out, less),
            "intersection" => set_intersection_by(on, left, right, out, less),
            "difference" => set_difference_by(on, left, right, out, less),
            "symmetric_difference" => set_symmetric_difference_by(on, left, right, out, less),
            _ => Err(Error::invalid_argument(format!("{name:?} is not a set operation"))),
        }
        .map_err(|error| match error {
            Error::OutputTooShort { .. } => Error::invalid_argument("`left` or `right` is not sorted"),
            other => other,
        })
    }))
}

#[pyfunction]
pub fn filter_unkept(
    py: Python,
    place: Place,
    keys: Array,
    old: Array,
    new: Array,
    out_keys: Array,
    out_values: Array,
) -> PyResult<usize> {
    let order = Order::of(new.dtype());
    run!(py, place, |call| with_word!(keys, K => with_item!(new, V => {
        let (keys, old, new) = (call.read::<K>(&keys)?, call.read::<V>(&old)?, call.read(&new)?);
        let (old, new) = (old.map(order.arranging()), new.map(order.arranging()));
        let (keys, values) = scramjet::filter_unkept(&call.on, keys, old, new)?;
        copy(&call.on, keys.view(), call.write(&out_keys)?)?;
        transform(&call.on, values.view(), call.write(&out_values)?, order.restoring())?;
        Ok(keys.len())
    })))
}
