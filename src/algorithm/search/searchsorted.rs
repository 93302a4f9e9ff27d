//! Binary search in many rows at once.

use super::not_after;
use crate::range::{Input, Output, Range};
use crate::{Error, Integer, Ordered, Policy, Result, checked, op};
use scramjet_kernels::integer::Steps;

/// Where [`searchsorted`] puts a needle among the items that tie with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Before them: the [`lower_bound`](crate::lower_bound).
    Left,
    /// After them: the [`upper_bound`](crate::upper_bound).
    Right,
}

/// For each row, writes the position in that sorted row of each of its needles, as NumPy and PyTorch define it.
///
/// Each input comes with its number of rows, which are of one length and lie one after the other. An input of one row is
/// shared by all rows of the other. Rows may be empty. The output has a row for each, as long as a row of needles.
///
/// ```
/// # use scramjet::prelude::*;
/// let (sorted, mut places) = ([1, 3, 3, 8, 0, 2, 4, 6], [0u8; 4]);
/// searchsorted(&Par, (&sorted, 2), (&[3, 9, -1, 4], 2), &mut places, Side::Left)?;
/// assert_eq!(places, [1, 4, 0, 2]);
/// searchsorted(&Par, (&sorted, 2), (&[2, 3], 1), &mut places, Side::Right)?;
/// assert_eq!(places, [1, 3, 2, 2]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](Error::InvalidArgument) if an input does not divide into its rows, if the numbers of rows differ
/// and neither is 1, or if `I` cannot hold the length of a sorted row.
/// [`OutputTooShort`](Error::OutputTooShort) if the result does not fit.
#[doc(alias = "torch.searchsorted", alias = "numpy.searchsorted")]
#[scramjet_macros::algorithm]
pub fn searchsorted<P: Policy, T: Ordered, I: Integer>(
    on: &P,
    (sorted, sorted_rows): (impl Input<P::Space, Item = T>, usize),
    (needles, needle_rows): (impl Input<P::Space, Item = T>, usize),
    out: impl Output<P::Space, Item = I>,
    side: Side,
) -> Result<()> {
    let (sorted, needles) = ((sorted.into_range(), sorted_rows), (needles.into_range(), needle_rows));
    let len = checked::row_len(sorted.0.try_len()?, sorted_rows)?;
    if len > I::LAST_INDEX {
        let name = std::any::type_name::<I>();
        return Err(Error::invalid_argument(format!("a position in a row of {len} items may not fit in `{name}`")));
    }
    let out = out.into_range().map_write(position);
    match side {
        Side::Left => checked::search(on, sorted, needles, out, op::less),
        Side::Right => checked::search(on, sorted, needles, out, not_after(op::less)),
    }
}

fn position<T, I: Integer>((position, _): (usize, T)) -> I {
    Steps::from_index(position)
}
