//! Whether items form a binary max-heap.

use crate::base::combinator::spread;
use crate::range::{Input, Range, counting, zip};
use crate::{Ordered, Plain, Policy, Result, find_if, op};

/// Whether no item `i` is greater than its parent, item `(i - 1) / 2`. It stops early.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_heap(&Par, &[9, 5, 8, 1, 5])?);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[scramjet_macros::algorithm]
pub fn is_heap<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<bool> {
    is_heap_by(on, input, op::less)
}

/// [`is_heap`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_heap_by(&Par, &[1, 5, 2], op::greater)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_heap_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<bool> {
    let input = input.into_range();
    Ok(is_heap_until_by(on, input, less)? == input.try_len()?)
}

/// [`is_heap`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert!(is_heap_on(&Par, &[-9, 5, -8], i32::abs)?);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_heap_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<bool> {
    is_heap(on, input.into_range().map(key))
}

/// The length of the longest prefix that is a heap. It stops early.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_heap_until(&Par, &[9, 5, 8, 6, 1])?, 3);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[scramjet_macros::algorithm]
pub fn is_heap_until<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<usize> {
    is_heap_until_by(on, input, op::less)
}

/// [`is_heap_until`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_heap_until_by(&Par, &[1, 5, 0], op::greater)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_heap_until_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    #[inline]
    fn parent(child_less_one: usize) -> usize {
        child_less_one / 2
    }
    let input = input.into_range();
    let families = zip((input.permute(counting(0).map(parent)), input.skip(1)));
    find_if(on, families, spread(less))?.map_or_else(|| input.try_len(), |i| Ok(i + 1))
}

/// [`is_heap_until`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(is_heap_until_on(&Par, &[5, 1, -8], i32::abs)?, 2);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn is_heap_until_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<usize> {
    is_heap_until(on, input.into_range().map(key))
}
