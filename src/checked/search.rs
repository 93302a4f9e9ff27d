//! The job that finds needles in sorted rows.

use super::*;
use crate::primitive::Search;
use scramjet_kernels::kernel::search_rows::Rows;

/// The length of a range that a closure is going to index under this policy.
#[track_caller]
pub fn reachable_len(on: &impl Policy, range: &impl Readable) -> Result<usize> {
    Ok(bounded(on, range)?.1)
}

/// The length of each of `rows` equal rows of `len` items.
pub fn row_len(len: usize, rows: usize) -> Result<usize> {
    if len.is_multiple_of(rows) {
        Ok(len.checked_div(rows).unwrap_or(0))
    } else {
        Err(Error::invalid_argument(format!("{len} items do not make {rows} rows of one length")))
    }
}

/// Writes each needle, after the number of items of its row that lie `before` it. Each range comes with its number of
/// rows; a single row serves for all.
#[track_caller]
pub fn search<T: Plain, N: Plain, W: Writable<Item = (usize, N)>>(
    on: &impl Policy,
    (sorted, sorted_rows): (impl Readable<Item = T>, usize),
    (needles, needle_rows): (impl Readable<Item = N>, usize),
    mut out: W,
    before: impl Fn(T, N) -> bool + Plain,
) -> Result<()> {
    if sorted_rows != needle_rows && sorted_rows != 1 && needle_rows != 1 {
        return Err(Error::invalid_argument(format!(
            "there are {sorted_rows} sorted rows and {needle_rows} rows of needles: the numbers must be equal, or one must be 1"
        )));
    }
    let ((sorted, items), (needles, needle_extent)) = (bounded(on, &sorted)?, reachable(on, &needles)?);
    let (output, extent) = reachable(on, &out)?;
    let shares_needles = needle_rows == 1 && sorted_rows != 1;
    let needle_count = if shares_needles { needle_extent.len()? } else { item_count(needle_extent, extent)? };
    let (len, width) = (row_len(items, sorted_rows)?, row_len(needle_count, needle_rows)?);
    // All the needles of one sorted row are one row of needles.
    let width = if sorted_rows == 1 { needle_count } else { width };
    let total = fits(sorted_rows.checked_mul(width).ok_or(RangeError::TooLong)?, extent)?;
    if total > 0 {
        let rows = Rows { count: sorted_rows, sorted, len, needles, width, shares_needles, before };
        // SAFETY: the rows lie inside their ranges, and borrows keep the output apart. The job writes `total` slots.
        unsafe {
            on.run(Search { rows, output })?;
            W::commit(&mut out, total);
        }
    }
    Ok(())
}
