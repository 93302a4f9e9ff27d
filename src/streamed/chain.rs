//! The lazy steps of a streamed chain, which together are one function from a row to an item or none.

#![forbid(unsafe_code)]

use super::{Columns, Streamed};
use crate::iter::{Iter, Stage, Start};
use crate::range::sealed::Readable;
use crate::{IntoRange, Plain, Policy};
use std::fmt;

/// A chain over host data, which [`Streamed::iter`] starts. Each method gives what its namesake of an [`Iter`] does.
///
/// Closures run under the policy, so they may capture [`View`](crate::View)s of its vectors, such as a table to look
/// items up in. Any method that gives a `Result` can fail with [`CapTooSmall`](crate::Error::CapTooSmall) or
/// [`Cancelled`](crate::Error::Cancelled).
#[must_use = "chains are lazy"]
pub struct StreamedIter<'s, P, R, F> {
    pub(super) streamed: &'s Streamed<'s, P>,
    pub(super) input: R,
    pub(super) steps: F,
}

impl<P: Policy> Streamed<'_, P> {
    /// Starts a chain over host data.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let (prices, amounts) = (vec![3, 50, 4], vec![2, 1, 5]);
    /// let streamed = Streamed::new(&Par);
    /// let cheap = streamed.iter(zip((&prices, &amounts))).filter(|(price, _)| price < 10);
    /// assert_eq!(cheap.map(|(price, amount)| price * amount).sum()?, 26);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn iter<T: Plain, I: IntoRange<Item = T, Range: Columns>>(
        &self,
        input: I,
    ) -> StreamedIter<'_, P, I::Range, impl Fn(T) -> Option<T> + Plain + use<T, I, P>> {
        StreamedIter { streamed: self, input: input.into_range(), steps: Some }
    }
}

impl<'s, P: Policy, R: Columns, T: Plain, F: Fn(R::Item) -> Option<T> + Plain> StreamedIter<'s, P, R, F> {
    /// Gives `f(item)` for each item. [`Streamed::iter`] has an example.
    pub fn map<U: Plain>(
        self,
        f: impl Fn(T) -> U + Plain,
    ) -> StreamedIter<'s, P, R, impl Fn(R::Item) -> Option<U> + Plain> {
        self.filter_map(move |item| Some(f(item)))
    }

    /// Keeps the items for which `pred` holds. [`Streamed::iter`] has an example.
    pub fn filter(
        self,
        pred: impl Fn(T) -> bool + Plain,
    ) -> StreamedIter<'s, P, R, impl Fn(R::Item) -> Option<T> + Plain> {
        self.filter_map(move |item| pred(item).then_some(item))
    }

    /// Keeps what `f` gives, where that is `Some`.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&['4', 'x', '2']).filter_map(|c| c.to_digit(10)).to_vec()?, [4, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn filter_map<U: Plain>(
        self,
        f: impl Fn(T) -> Option<U> + Plain,
    ) -> StreamedIter<'s, P, R, impl Fn(R::Item) -> Option<U> + Plain> {
        let Self { streamed, input, steps } = self;
        StreamedIter { streamed, input, steps: move |row| steps(row).and_then(f) }
    }
}

/// The ordinary chain that takes these steps over one portion.
pub(super) fn over<'p, P: Policy, R: Readable, T: Plain>(
    on: &'p P,
    portion: &R,
    steps: impl Fn(R::Item) -> Option<T> + Plain,
) -> Iter<'p, P, impl Stage<Item = T>> {
    Iter { on, stage: Start(portion) }.filter_map(steps)
}

impl<P, R: Copy, F: Copy> Clone for StreamedIter<'_, P, R, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R: Copy, F: Copy> Copy for StreamedIter<'_, P, R, F> {}

impl<P: fmt::Debug, R, F> fmt::Debug for StreamedIter<'_, P, R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StreamedIter").field(self.streamed).finish_non_exhaustive()
    }
}
