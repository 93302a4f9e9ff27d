//! Running folds.

use super::collect::trimmed;
use super::*;

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// For each item, the sum of all up to and including it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(1..=4).running_sum()?.to_vec()?, [1, 3, 6, 10]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "cumsum")]
    #[scramjet_macros::algorithm]
    pub fn running_sum<T: Arithmetic>(self) -> Result<Vector<T, P::Space>>
    where
        S: Stage<Item = T>,
    {
        self.inclusive_scan(T::plus)
    }

    /// For each item, the fold of all up to and including it. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[2, 1, 5, 3]).inclusive_scan(op::max)?.to_vec()?, [2, 2, 5, 5]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "scan")]
    #[scramjet_macros::algorithm]
    pub fn inclusive_scan(self, op: impl Fn(S::Item, S::Item) -> S::Item + Plain) -> Result<Vector<S::Item, P::Space>> {
        scanned::<false, _, _>(self.on, &self.stage.prepare(self.on)?, None, op)
    }

    /// For each item, the fold of `init` and all before it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[2, 1, 5]).exclusive_scan(0, op::plus)?.to_vec()?, [0, 2, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn exclusive_scan(
        self,
        init: S::Item,
        op: impl Fn(S::Item, S::Item) -> S::Item + Plain,
    ) -> Result<Vector<S::Item, P::Space>> {
        scanned::<true, _, _>(self.on, &self.stage.prepare(self.on)?, Some(init), op)
    }
}

#[track_caller]
fn scanned<const EXCLUSIVE: bool, P: Policy, R: Rows>(
    on: &P,
    ready: &R,
    init: Option<R::Item>,
    op: impl Fn(R::Item, R::Item) -> R::Item + Plain,
) -> Result<Vector<R::Item, P::Space>> {
    let on = &on.for_inner_jobs();
    if const { R::KEEPS_ALL } {
        let mut folds = Vector::with_capacity(on, ready.rows().try_len()?)?;
        checked::scan::<EXCLUSIVE, _>(on, Flow::new(ready.items(), folds.spare()), init, op).map(|()| folds)
    } else {
        let mut items = trimmed(stored(on, ready)?)?;
        checked::scan::<EXCLUSIVE, _>(on, Flow::in_place(&mut items), init, op).map(|()| items)
    }
}
