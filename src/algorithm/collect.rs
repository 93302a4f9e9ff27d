//! From a range to a container.

use crate::range::{Input, Range};
use crate::{Plain, Policy, Result, Vector, checked};

/// The items of a range in a new [`Vector`].
///
/// ```
/// # use scramjet::prelude::*;
/// let squares = collect(&Par, tabulated(4, |i| i * i))?;
/// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[scramjet_macros::algorithm]
pub fn collect<P: Policy, T: Plain>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<Vector<T, P::Space>> {
    checked::collect(on, input.into_range())
}

/// The items of a range in a `Vec` on the host. A vector or a view is transferred with no kernel.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(to_vec(&Par, 3..6)?, [3, 4, 5]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
#[scramjet_macros::algorithm]
pub fn to_vec<P: Policy, T: Plain>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<Vec<T>> {
    checked::to_vec(on, input.into_range())
}

/// Item `i` of a range on the host, or `None` past the end. No other item is read.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(get(&Par, &[5, 6], 1)?, Some(6));
/// assert_eq!(get(&Par, &[5, 6], 2)?, None);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn get<P: Policy, T: Plain>(on: &P, input: impl Input<P::Space, Item = T>, i: usize) -> Result<Option<T>> {
    Ok(to_vec(on, input.into_range().skip(i).take(1))?.pop())
}
