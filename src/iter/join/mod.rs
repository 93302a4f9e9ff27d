//! Joins on equal keys. The right side becomes a hash table, in which each left item is looked up.

mod pairs;
mod semi;
mod table;

use super::*;
use pairs::{Inner, Join, Left};
use semi::SemiJoin;
use std::marker::PhantomData;

impl<'p, P: Policy, K: Ordered, L: Plain, S: Stage<Item = (K, L)>> Iter<'p, P, S> {
    /// Gives `(key, left, right)` for each `(key, left)` of this chain and each `(key, right)` of the other side whose
    /// keys tie in the default order. So the zeros match, and so do all NaNs.
    ///
    /// The order is that of this chain, and for one of its items that of the other side. The other side is stored, so
    /// it should be the smaller one. The result is not, so it can be counted or summed however large it is.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let sales = [(2, 10), (9, 20), (1, 30)];
    /// let regions = [(1, 'n'), (2, 's'), (2, 'w')];
    /// assert_eq!(Par.iter(&sales).join(&regions).to_vec()?, [(2, 10, 's'), (2, 10, 'w'), (1, 30, 'n')]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "inner_join")]
    pub fn join<R: Plain>(
        self,
        other: impl IntoStage<P::Space, Stage: Stage<Item = (K, R)>>,
    ) -> Iter<'p, P, impl Stage<Item = (K, L, R)>> {
        self.then(|left| Join { left, right: other.into_stage(), kind: PhantomData::<Inner> })
    }

    /// As [`join`](Self::join), and an item that matches nothing comes once, with `None`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let joined = Par.iter(&[(9, 20), (1, 30)]).left_join(&[(1, 'n')]);
    /// assert_eq!(joined.to_vec()?, [(9, 20, None), (1, 30, Some('n'))]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn left_join<R: Plain>(
        self,
        other: impl IntoStage<P::Space, Stage: Stage<Item = (K, R)>>,
    ) -> Iter<'p, P, impl Stage<Item = (K, L, Option<R>)>> {
        self.then(|left| Join { left, right: other.into_stage(), kind: PhantomData::<Left> })
    }

    /// Keeps the `(key, value)` pairs whose key is among `keys`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[(9, 'a'), (1, 'b')]).semi_join(&[1, 1, 2]).to_vec()?, [(1, 'b')]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn semi_join(
        self,
        keys: impl IntoStage<P::Space, Stage: Stage<Item = K>>,
    ) -> Iter<'p, P, impl Stage<Item = (K, L)>> {
        self.then(|left| SemiJoin { left, right: keys.into_stage(), keeps_matches: true })
    }

    /// Keeps the `(key, value)` pairs whose key is not among `keys`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[(9, 'a'), (1, 'b')]).anti_join(&[1, 1, 2]).to_vec()?, [(9, 'a')]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn anti_join(
        self,
        keys: impl IntoStage<P::Space, Stage: Stage<Item = K>>,
    ) -> Iter<'p, P, impl Stage<Item = (K, L)>> {
        self.then(|left| SemiJoin { left, right: keys.into_stage(), keeps_matches: false })
    }
}
