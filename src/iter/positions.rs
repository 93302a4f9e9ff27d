//! Steps that go by position. Each is an adaptor of ranges, which starts the chain anew.

use super::*;
use crate::range::zip_shortest;

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Pairs each item with the one of `other` at its position, and ends with the shorter side.
    ///
    /// To have different lengths be an error, start the chain from a [`zip`](crate::zip).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(1..9).zip(&['a', 'b']).to_vec()?, [(1, 'a'), (2, 'b')]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn zip<B: Indexed>(
        self,
        other: impl IntoStage<P::Space, Stage = B>,
    ) -> Iter<'p, P, impl Indexed<Item = (S::Item, B::Item)>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(zip_shortest((stage.range(), other.into_stage().range()))))
    }

    /// Gives each item as `(position, item)`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&['a', 'b']).enumerate().to_vec()?, [(0, 'a'), (1, 'b')]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn enumerate(self) -> Iter<'p, P, impl Indexed<Item = (usize, S::Item)>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().enumerate()))
    }

    /// The items from last to first.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..3).rev().to_vec()?, [2, 1, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn rev(self) -> Iter<'p, P, impl Indexed<Item = S::Item>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().rev()))
    }

    /// The first `n` items, or all if there are fewer.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(counting(5)).take(2).to_vec()?, [5, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn take(self, n: usize) -> Iter<'p, P, impl Indexed<Item = S::Item>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().take(n)))
    }

    /// All but the first `n` items.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..5).skip(3).to_vec()?, [3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn skip(self, n: usize) -> Iter<'p, P, impl Indexed<Item = S::Item>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().skip(n)))
    }

    /// The items at `0`, `step`, `2 * step` and so on. A step of 0 is an error when the chain runs.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..=6).step_by(3).to_vec()?, [0, 3, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn step_by(self, step: usize) -> Iter<'p, P, impl Indexed<Item = S::Item>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().step_by(step)))
    }

    /// These items, and then those of `back`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..2).chain(&[8, 9]).to_vec()?, [0, 1, 8, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn chain<B: Indexed<Item = S::Item>>(
        self,
        back: impl IntoStage<P::Space, Stage = B>,
    ) -> Iter<'p, P, impl Indexed<Item = S::Item>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(stage.range().chain(back.into_stage().range())))
    }
}
