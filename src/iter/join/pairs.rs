//! Inner and left joins: each left item beside each value that the right side has for its key.

use super::table::{Lookup, Repeats, Table};
use crate::View;
use crate::checked::{Concatenation, Measured, Pairs};
use crate::iter::collect::unzipped;
use crate::iter::*;
use crate::range::{Either, IntoRange, LookingUp, zip};
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct Join<A, B, J> {
    pub left: A,
    pub right: B,
    pub kind: PhantomData<J>,
}

/// What becomes of a left item that matches nothing.
pub trait Kind: Plain {
    const KEEPS_UNMATCHED: bool;
    /// What a row has for a right value of type `V`.
    type Right<V: Plain>: Plain;

    /// That, unless the row is dropped.
    fn right<V: Plain>(value: Flagged<V>) -> Flagged<Self::Right<V>>;
}

#[derive(Clone, Copy)]
pub enum Inner {}

#[derive(Clone, Copy)]
pub enum Left {}

impl Kind for Inner {
    const KEEPS_UNMATCHED: bool = false;
    type Right<V: Plain> = V;

    fn right<V: Plain>(value: Flagged<V>) -> Flagged<V> {
        value
    }
}

impl Kind for Left {
    const KEEPS_UNMATCHED: bool = true;
    type Right<V: Plain> = Option<V>;

    fn right<V: Plain>(value: Flagged<V>) -> Flagged<Option<V>> {
        Flagged::new(true, value.kept())
    }
}

/// What a join has stored, when it is ready.
#[expect(clippy::large_enum_variant, reason = "a join has only one")]
enum Matches<A, Y: Readable, K, V: Plain, S: Space, J> {
    /// No right key repeats, so there is a row for each left item. Looking its value up in a pass of its own lets far
    /// more lookups be in flight than a selection does.
    Single { left: A, found: Pairs<bool, V, S>, kind: PhantomData<J> },
    /// Each left item has a range, of itself beside the positions of its matches among the pairs.
    Many { ranges: Measured<Y, S>, pairs: Vector<(K, V), S> },
}

/// A left item, and the position of one of its matches.
type Matched<K, L> = ((K, L), usize);
type Joined<K, L, V, J> = (K, L, <J as Kind>::Right<V>);

impl<K: Ordered, L: Plain, V: Plain, A, B, J: Kind> Stage for Join<A, B, J>
where
    A: Stage<Item = (K, L)>,
    B: Stage<Item = (K, V)>,
{
    type Item = Joined<K, L, V, J>;
}

impl<K: Ordered, L: Plain, V: Plain, A, B, J: Kind> Prepare<Joined<K, L, V, J>> for Join<A, B, J>
where
    A: Stage<Item = (K, L)>,
    B: Stage<Item = (K, V)>,
{
    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = Joined<K, L, V, J>>> {
        let mut table = Table::new(on, Iter { on, stage: self.right }.map(with_built_in_key).collect()?)?;
        let left = self.left.compacted(on)?;
        Ok(match table.repeats.take() {
            None => {
                let found = unzipped(on, &Start(LookingUp(left.items().map(value_in(table.lookup())))))?;
                Matches::<_, _, _, _, _, J>::Single { left, found, kind: PhantomData }
            }
            Some(Repeats { pairs, starts }) => {
                let matches = positions_in::<J, _, _, _, _>(table.lookup(), starts.view(), pairs.len());
                let ranges =
                    Concatenation::new(on, (left.rows(), None), move |item| beside(item, matches(item)))?.measured()?;
                Matches::Many { ranges, pairs }
            }
        })
    }
}

impl<K: Plain, L: Plain, X: Plain, V: Plain, A, Y, S: Space, J: Kind> Rows for Matches<A, Y, X, V, S, J>
where
    A: Rows<Item = (K, L)>,
    Y: Readable<Item = Matched<K, L>> + Plain,
{
    type Item = Joined<K, L, V, J>;
    const KEEPS_ALL: bool = J::KEEPS_UNMATCHED;

    fn rows(&self) -> impl Readable<Item = Flagged<Self::Item>> + Plain {
        match self {
            Self::Single { left, found, .. } => {
                Either::First(zip((left.items(), &found.0, &found.1)).map(with_found::<J, K, L, V>))
            }
            Self::Many { ranges, pairs } => Either::Second(ranges.map(with_value_at::<J, _, _, _, _, _>(pairs.view()))),
        }
    }

    fn keeps_all(&self) -> bool {
        J::KEEPS_UNMATCHED || matches!(self, Self::Many { .. })
    }
}

fn with_built_in_key<K: Ordered, V>((key, value): (K, V)) -> (K::Key, V) {
    (key.key(), value)
}

/// Whether an item has a match, and the value of that or of any other. The table is not empty.
fn value_in<K: Ordered, L, V: Plain, S: Space>(table: Lookup<K::Key, V, S>) -> impl Fn((K, L)) -> (bool, V) + Plain {
    move |(key, _)| table.find(key.key()).map_or_else(|| (false, table.any_value()), |(_, value)| (true, value))
}

fn with_found<J: Kind, K: Plain, L: Plain, V: Plain>(
    (item, is_found, value): ((K, L), bool, V),
) -> Flagged<Joined<K, L, V, J>> {
    with_value::<J, _, _, _>((item, Flagged::new(is_found, value)))
}

fn with_value<J: Kind, K: Plain, L: Plain, V: Plain>(
    ((key, item), value): ((K, L), Flagged<V>),
) -> Flagged<Joined<K, L, V, J>> {
    J::right(value).map(|right| (key, item, right))
}

/// The positions of an item's matches among `len` pairs. In a left join, one past the end stands for no match.
fn positions_in<J: Kind, K: Ordered, L, V: Plain, S: Space>(
    table: Lookup<K::Key, V, S>,
    starts: View<usize, S>,
    len: usize,
) -> impl Fn((K, L)) -> std::ops::Range<usize> + Plain {
    move |(key, _)| match table.find(key.key()) {
        Some((entry, _)) => starts[entry]..starts[..].get(entry + 1).map_or(len, |&end| end),
        None => len..len + usize::from(J::KEEPS_UNMATCHED),
    }
}

fn beside<T: Plain>(item: T, positions: std::ops::Range<usize>) -> impl Readable<Item = (T, usize)> + Plain {
    positions.into_range().map(move |position| (item, position))
}

fn with_value_at<J: Kind, K: Plain, L: Plain, X: Plain, V: Plain, S: Space>(
    pairs: View<(X, V), S>,
) -> impl Fn(Matched<K, L>) -> Flagged<Joined<K, L, V, J>> + Plain {
    move |((key, item), position)| {
        with_value::<J, _, _, _>(((key, item), pairs[..].get(position).map(|pair| pair.1).into()))
    }
}
