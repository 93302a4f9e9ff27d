//! The least and the greatest item.

use crate::base::combinator::key_order;
use crate::range::{Input, Range};
use crate::{Ordered, Plain, Policy, Result, checked, op};

/// The position and the value of the first least item, or `None` if there are no items.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(min_element(&Par, &[3, 1, 1])?, Some((1, 1)));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::min_element", alias = "cub::ArgMin", alias = "ArgMin")]
#[doc(alias = "cub::DeviceReduce::ArgMin")]
#[scramjet_macros::algorithm]
pub fn min_element<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<Option<(usize, T)>> {
    min_element_by(on, input, op::less)
}

/// [`min_element`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(min_element_by(&Par, &["b", "a"], |a, b| a < b)?, Some((1, "a")));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::min_element")]
#[scramjet_macros::algorithm]
pub fn min_element_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<(usize, T)>> {
    checked::reduce(on, input.into_range().enumerate(), None, least(less))
}

/// [`min_element`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(min_element_on(&Par, &[-3, 2, -2], i32::abs)?, Some((1, 2)));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn min_element_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Option<(usize, T)>> {
    min_element_by(on, input, key_order(key))
}

/// The position and the value of the first greatest item, or `None` if there are no items. NaN is the greatest float.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(max_element(&Par, &[1, 3, 3])?, Some((1, 3)));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::max_element", alias = "cub::ArgMax", alias = "ArgMax")]
#[doc(alias = "cub::DeviceReduce::ArgMax")]
#[scramjet_macros::algorithm]
pub fn max_element<P: Policy, T: Ordered>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<Option<(usize, T)>> {
    max_element_by(on, input, op::less)
}

/// [`max_element`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(max_element_by(&Par, &["b", "a"], |a, b| a < b)?, Some((0, "b")));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::max_element")]
#[scramjet_macros::algorithm]
pub fn max_element_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<(usize, T)>> {
    checked::reduce(on, input.into_range().enumerate(), None, greatest(less))
}

/// [`max_element`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(max_element_on(&Par, &[2, -3, 3], i32::abs)?, Some((1, -3)));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn max_element_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Option<(usize, T)>> {
    max_element_by(on, input, key_order(key))
}

/// [`min_element`] and [`max_element`] in one pass. Each is the first of its ties.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(minmax_element(&Par, &[3, 1, 3, 1])?, Some(((1, 1), (0, 3))));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
#[doc(alias = "thrust::minmax_element")]
#[scramjet_macros::algorithm]
pub fn minmax_element<P: Policy, T: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
) -> Result<Option<Extremes<T>>> {
    minmax_element_by(on, input, op::less)
}

/// [`minmax_element`] by `less`.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(minmax_element_by(&Par, &["b", "a"], |a, b| a < b)?, Some(((1, "a"), (0, "b"))));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::minmax_element")]
#[scramjet_macros::algorithm]
pub fn minmax_element_by<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<Extremes<T>>> {
    checked::reduce(on, input.into_range().enumerate().map(twice), None, extremes(less))
}

/// [`minmax_element`] on a key function.
///
/// ```
/// # use scramjet::prelude::*;
/// assert_eq!(minmax_element_on(&Par, &[2, -3, 1], i32::abs)?, Some(((2, 1), (1, -3))));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[scramjet_macros::algorithm]
pub fn minmax_element_on<P: Policy, T: Plain, K: Ordered>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Option<Extremes<T>>> {
    minmax_element_by(on, input, key_order(key))
}

type Located<T> = (usize, T);
type Extremes<T> = (Located<T>, Located<T>);

fn least<T: Plain>(less: impl Fn(T, T) -> bool + Plain) -> impl Fn(Located<T>, Located<T>) -> Located<T> + Plain {
    move |a, b| if less(b.1, a.1) { b } else { a }
}

fn greatest<T: Plain>(less: impl Fn(T, T) -> bool + Plain) -> impl Fn(Located<T>, Located<T>) -> Located<T> + Plain {
    move |a, b| if less(a.1, b.1) { b } else { a }
}

fn extremes<T: Plain>(less: impl Fn(T, T) -> bool + Plain) -> impl Fn(Extremes<T>, Extremes<T>) -> Extremes<T> + Plain {
    move |a, b| (least(less)(a.0, b.0), greatest(less)(a.1, b.1))
}

fn twice<T: Plain>(item: Located<T>) -> Extremes<T> {
    (item, item)
}
