//! The first pair of each run of equal keys.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::with_word;
use pyo3::prelude::*;
use scramjet::unique_by_key_copy_by;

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
        let equal = keys.dtype().equal();
        unique_by_key_copy_by(&call.on, call.read(&keys)?, call.read(&values)?, out_keys, out_values, equal)
    })))
}
