//! Semi and anti joins: the left items whose key the right side has, or lacks.

use super::table::{Lookup, Table};
use crate::iter::*;
use crate::range::Filter;

#[derive(Clone, Copy)]
pub struct SemiJoin<A, B> {
    pub left: A,
    pub right: B,
    pub keeps_matches: bool,
}

impl<K: Ordered, L: Plain, A: Stage<Item = (K, L)>, B: Stage<Item = K>> Stage for SemiJoin<A, B> {
    type Item = (K, L);
}

impl<K: Ordered, L: Plain, A: Stage<Item = (K, L)>, B: Stage<Item = K>> Prepare<(K, L)> for SemiJoin<A, B> {
    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = (K, L)>> {
        let mut table = Table::new(on, Iter { on, stage: self.right }.map(without_value).collect()?)?;
        table.repeats = None;
        Ok(SemiJoin { left: self.left.prepare(on)?, right: table, keeps_matches: self.keeps_matches })
    }
}

impl<K: Ordered, L: Plain, A: Rows<Item = (K, L)>, S: Space> Rows for SemiJoin<A, Table<K::Key, (), S>> {
    type Item = (K, L);
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<(K, L)>> + Plain {
        Filter(self.left.rows(), is_kept(self.right.lookup(), self.keeps_matches))
    }
}

fn without_value<K: Ordered>(key: K) -> (K::Key, ()) {
    (key.key(), ())
}

fn is_kept<K: Ordered, L, S: Space>(
    table: Lookup<K::Key, (), S>,
    keeps_matches: bool,
) -> impl Fn((K, L)) -> bool + Plain {
    move |(key, _)| table.find(key.key()).is_some() == keeps_matches
}
