//! Sums, minima and maxima.

use super::row_offsets;
use crate::array::Array;
use crate::call::{Place, run};
use crate::item::{Item, with_item, with_word};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use scramjet::{Plain, reduce_by_key_by, segmented_inclusive_scan};
use std::hint::select_unpredictable;
use std::num::NonZeroUsize;

/// It is chosen at run time, so that one kernel serves all three.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Sum,
    Min,
    Max,
}

impl Operator {
    /// A NaN wins, as in `numpy.minimum` and `numpy.maximum`.
    fn function<T: Item>(self) -> impl Fn(T, T) -> T + Plain {
        let (is_sum, is_min) = (self == Self::Sum, self == Self::Min);
        move |a: T, b: T| {
            let b_wins = (is_min & (b < a)) | (!is_min & (a < b)) | b.is_nan();
            select_unpredictable(is_sum, a.plus(b), select_unpredictable(b_wins, b, a))
        }
    }
}

impl FromPyObject<'_, '_> for Operator {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match name.extract()? {
            "sum" => Ok(Self::Sum),
            "min" => Ok(Self::Min),
            "max" => Ok(Self::Max),
            other => Err(PyValueError::new_err(format!("{other:?} is not an operator"))),
        }
    }
}

/// Scans each row of `width` items. The sums of a single row, which are most wanted, have a kernel of their own.
#[pyfunction]
pub fn inclusive_scan(
    py: Python,
    place: Place,
    items: Array,
    out: Array,
    width: NonZeroUsize,
    op: Operator,
) -> PyResult<()> {
    run!(py, place, |call| with_item!(items, T => {
        let (input, out) = (call.read::<T>(&items)?, call.write(&out)?);
        if op == Operator::Sum && items.len() == width.get() {
            scramjet::inclusive_scan(&call.on, input, out, T::plus)
        } else {
            segmented_inclusive_scan(&call.on, input, row_offsets(&items, width), out, op.function())
        }
    }))
}

#[pyfunction]
pub fn reduce_by_key(
    py: Python,
    place: Place,
    keys: Array,
    values: Array,
    out_keys: Array,
    out_values: Array,
    op: Operator,
) -> PyResult<usize> {
    run!(py, place, |call| with_word!(keys, K => with_item!(values, V => {
        let (out_keys, out_values) = (call.write::<K>(&out_keys)?, call.write::<V>(&out_values)?);
        let (equal, op) = (keys.dtype().equal(), op.function());
        reduce_by_key_by(&call.on, call.read(&keys)?, call.read(&values)?, out_keys, out_values, equal, op)
    })))
}
