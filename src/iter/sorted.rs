//! The items in another order, or without repeats.

use super::grouped::fold_groups;
use super::*;
use crate::{op, sort, sort_by_key, sort_on};
use scramjet_kernels::aggregate::InAnyOrder;

/// Rows whose items come with the number of their row.
struct Numbered<R>(R);

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// The items in the default order. The sort is stable.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, 1, 2]).sorted()?.to_vec()?, [1, 2, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sorted(self) -> Result<Vector<S::Item, P::Space>>
    where
        S::Item: Ordered,
    {
        let mut items = self.collect()?;
        sort(&self.on.for_inner_jobs(), &mut items).map(|()| items)
    }

    /// The items in the default order of their keys. The sort is stable.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, -1, -2]).sorted_by_key(i32::abs)?.to_vec()?, [-1, -2, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`UnsteadyKey`](crate::Error::UnsteadyKey) if `key` is seen to give two keys for one item.
    #[scramjet_macros::algorithm]
    pub fn sorted_by_key<K: Ordered>(self, key: impl Fn(S::Item) -> K + Plain) -> Result<Vector<S::Item, P::Space>> {
        let mut items = self.collect()?;
        sort_on(&self.on.for_inner_jobs(), &mut items, key).map(|()| items)
    }

    /// The first of each set of items that tie in the default order, in the order in which they came.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[5, 2, 5, 7, 2]).unique()?.to_vec()?, [5, 2, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn unique(self) -> Result<Vector<S::Item, P::Space>>
    where
        S::Item: Ordered,
    {
        let on = &self.on.for_inner_jobs();
        let (mut items, mut first_rows) = fold_groups(on, Numbered(self.stage.prepare(on)?), InAnyOrder(op::min))?;
        sort_by_key(on, &mut first_rows, &mut items).map(|()| items)
    }
}

impl<R: Rows> Rows for Numbered<R> {
    type Item = (R::Item, usize);
    const KEEPS_ALL: bool = R::KEEPS_ALL;

    fn rows(&self) -> impl Readable<Item = Flagged<Self::Item>> + Plain {
        fn numbered<T: Plain>((number, row): (usize, Flagged<T>)) -> Flagged<(T, usize)> {
            row.map(|item| (item, number))
        }
        self.0.rows().enumerate().map(numbered)
    }
}
