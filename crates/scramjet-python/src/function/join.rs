//! The pairs of a join, from the stretch of the sorted right side that each left key matches.

use super::check_sizes;
use super::fold::running_sum;
use crate::array::Array;
use crate::call::{Place, run};
use pyo3::prelude::*;
use scramjet::{Range, collect, tabulate, to_vec, zip};

/// Writes where the pairs of each left key end, if it has at least `fewest`. Gives the number of all pairs.
#[pyfunction]
pub fn count_matches(py: Python, place: Place, low: Array, high: Array, ends: Array, fewest: i64) -> PyResult<i64> {
    let count = move |(low, high): (i64, i64)| high.wrapping_sub(low).max(fewest);
    run!(py, place, |call| {
        let (counts, mut ends) = (zip((call.read(&low)?, call.read(&high)?)).map(count), call.write(&ends)?);
        running_sum(&call.on, collect(&call.on, counts)?.view(), ends.view_mut())?;
        Ok(to_vec(&call.on, ends.slice(ends.len().saturating_sub(1)..))?.pop().unwrap_or(0))
    })
}

/// Writes the two positions of each pair. `order` has those of the sorted right side, and -1 stands for no match.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn list_matches(
    py: Python,
    place: Place,
    low: Array,
    high: Array,
    ends: Array,
    order: Array,
    out_left: Array,
    out_right: Array,
) -> PyResult<()> {
    run!(py, place, |call| {
        check_sizes(low.len() == ends.len() && high.len() == ends.len())?;
        let (low, high) = (call.read::<i64>(&low)?, call.read::<i64>(&high)?);
        let (ends, order) = (call.read::<i64>(&ends)?, call.read::<i64>(&order)?);
        tabulate(&call.on, zip((call.write::<i64>(&out_left)?, call.write::<i64>(&out_right)?)), move |pair| {
            let left = ends[..].partition_point(|&end| end <= pair as i64);
            let sorted = high[left] - (ends[left] - pair as i64);
            (left as i64, if low[left] < high[left] { order[sorted as usize] } else { -1 })
        })
    })
}
