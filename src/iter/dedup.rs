//! One item for each run of equal ones.

use super::*;
use crate::range::WithPrevious;

#[derive(Clone, Copy)]
struct Dedup<S>(S);

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Drops each item that equals the one before it. After a step that drops items, it stores those that are left.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[1, 1, 2, 1]).dedup().to_vec()?, [1, 2, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn dedup(self) -> Iter<'p, P, impl Stage<Item = S::Item>>
    where
        S::Item: PartialEq,
    {
        self.then(Dedup)
    }
}

impl<S: Stage<Item: PartialEq>> Stage for Dedup<S> {
    type Item = S::Item;
}

impl<S: Stage<Item: PartialEq>> Prepare<S::Item> for Dedup<S> {
    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = S::Item>> {
        self.0.compacted(on).map(Dedup)
    }
}

impl<R: Rows<Item: PartialEq>> Rows for Dedup<R> {
    type Item = R::Item;
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<R::Item>> + Plain {
        WithPrevious(self.0.items()).map(if_changed)
    }
}

fn if_changed<T: Plain + PartialEq>((previous, item): (Option<T>, T)) -> Flagged<T> {
    Flagged::new(previous != Some(item), item)
}
