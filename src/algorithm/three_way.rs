//! Stable partitions into three parts.

use crate::checked::{self, Way};
use crate::range::{InOut, Input, Output, Range};
use crate::{Plain, Policy, Result, partition};

/// Puts first the items for which `first` holds, then the others for which `second` holds, and then the rest.
///
/// Gives the indices at which the second part starts and ends. Each part keeps its order. `first` is called once for
/// each item, and `second` once for each that `first` rejects. It takes scratch for one copy of the data.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut items = [7, 5, 1, 9, 5, 2];
/// assert_eq!(three_way_partition(&Par, &mut items, |x| x < 5, |x| x == 5)?, (2, 4));
/// assert_eq!(items, [1, 2, 5, 5, 7, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items; no item is lost.
#[scramjet_macros::algorithm]
pub fn three_way_partition<P: Policy, T: Plain>(
    on: &P,
    data: impl InOut<P::Space, Item = T>,
    first: impl Fn(T) -> bool + Plain,
    second: impl Fn(T) -> bool + Plain,
) -> Result<(usize, usize)> {
    let mut data = data.into_range();
    let start = partition(on, &mut data, first)?;
    Ok((start, start + partition(on, data.skip(start), second)?))
}

/// [`three_way_partition`] into three outputs, in one pass. Gives the number of items in each.
///
/// ```
/// # use scramjet::prelude::*;
/// let (mut small, mut large) = ([0; 2], [0; 2]);
/// let items = [7, 5, 1, 9, 2];
/// let counts = three_way_partition_copy(&Par, &items, &mut small, &mut large, discard(), |x| x < 5, |x| x > 5)?;
/// assert_eq!((counts, small, large), ((2, 2, 1), [1, 2], [7, 9]));
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`OutputTooShort`](crate::Error::OutputTooShort) if a part does not fit.
#[doc(alias = "cub::DevicePartition::If", alias = "DevicePartition")]
#[scramjet_macros::algorithm]
pub fn three_way_partition_copy<P: Policy, T: Plain>(
    on: &P,
    input: impl Input<P::Space, Item = T>,
    out_first: impl Output<P::Space, Item = T>,
    out_second: impl Output<P::Space, Item = T>,
    out_rest: impl Output<P::Space, Item = T>,
    first: impl Fn(T) -> bool + Plain,
    second: impl Fn(T) -> bool + Plain,
) -> Result<(usize, usize, usize)> {
    let outputs = (out_first.into_range(), out_second.into_range(), out_rest.into_range());
    checked::partition_three_ways(on, input.into_range().map(with_way(first, second)), outputs)
}

fn with_way<T: Plain>(
    first: impl Fn(T) -> bool + Plain,
    second: impl Fn(T) -> bool + Plain,
) -> impl Fn(T) -> (Way, T) + Plain {
    move |item| match first(item) {
        true => (Way::First, item),
        false if second(item) => (Way::Second, item),
        false => (Way::Rest, item),
    }
}
