//! One fold for each distinct key.
//!
//! Hashing first shortens the input, if there are few enough distinct keys. What is left is sorted by key, and each run
//! of equal keys is folded. Both steps keep the values of a key in order, unless the operator is known to commute.

use super::collect::{room_for, trimmed, unzipped};
use super::reduce::last_max;
use super::sum_words::Sum;
use super::*;
use crate::checked::{Buckets, Hashed, Pairs};
use crate::range::IntoRange;
use crate::{op, sort_by_key, zip};
use scramjet_kernels::aggregate::{Aggregate, InOrder, operator};
use scramjet_kernels::order::{ByFirst, Digits};
use std::fmt;

/// A chain of `(key, value)` pairs, which [`Iter::grouped`] gives.
///
/// Each method gives the distinct keys in the default order, and a result for each. Keys that tie are one group, for
/// which the first stands. Float results repeat bit for bit, for one policy, device and input.
#[must_use = "chains are lazy"]
pub struct Grouped<'p, P, S>(Iter<'p, P, S>);

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Groups `(key, value)` pairs by key. A key may be of any [`Ordered`] type, such as a tuple.
    ///
    /// Hashing is tried first, and given up early if there are many groups. So the steps before this one may run twice
    /// for an item.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// // The total and the number of each shop's sales, in one pass.
    /// let sales = [(7, 1.5), (3, 4.0), (7, 2.5)];
    /// let (shops, sums) = Par.iter(&sales).map(|(shop, amount)| (shop, (amount, 1))).grouped().sum()?;
    /// assert_eq!((shops.to_vec()?, sums.to_vec()?), (vec![3, 7], vec![(4.0, 1), (4.0, 2)]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "group_by", alias = "into_grouping_map")]
    pub fn grouped<K: Ordered, V: Plain>(self) -> Grouped<'p, P, S>
    where
        S: Stage<Item = (K, V)>,
    {
        Grouped(self)
    }

    /// The distinct items in the default order, and how often each occurs. It works as [`grouped`](Self::grouped) does.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (letters, counts) = Par.iter(&['b', 'a', 'b']).counts()?;
    /// assert_eq!((letters.to_vec()?, counts.to_vec()?), (vec!['a', 'b'], vec![1, 2]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
    #[scramjet_macros::algorithm]
    pub fn counts(self) -> Result<(Vector<S::Item, P::Space>, Vector<usize, P::Space>)>
    where
        S::Item: Ordered,
    {
        fn once<T>(item: T) -> (T, usize) {
            (item, 1)
        }
        self.map(once).grouped().sum()
    }
}

#[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
impl<P: Policy, K: Ordered, V: Plain, S: Stage<Item = (K, V)>> Grouped<'_, P, S> {
    /// The sum of each key's values, which may be added in any fixed order. For several sums at once, make the value a
    /// tuple or an array.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (keys, sums) = Par.iter(0..10).map(|x| (x % 2, x)).grouped().sum()?;
    /// assert_eq!((keys.to_vec()?, sums.to_vec()?), (vec![0, 1], vec![20, 25]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sum(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        V: Arithmetic,
    {
        self.aggregate(Sum)
    }

    /// The number of each key's values.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (_, counts) = Par.iter(&[(1, 'a'), (0, 'b'), (1, 'c')]).grouped().count()?;
    /// assert_eq!(counts.to_vec()?, [1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn count(self) -> Result<(Vector<K, P::Space>, Vector<usize, P::Space>)> {
        self.0.map(crate::base::combinator::first_of_pair).counts()
    }

    /// The least of each key's values, as [`Iter::min`] chooses it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (_, least) = Par.iter(0..10).map(|x| (x % 2, x)).grouped().min()?;
    /// assert_eq!(least.to_vec()?, [0, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        V: Ordered,
    {
        self.reduce(op::min)
    }

    /// The greatest of each key's values, as [`Iter::max`] chooses it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (_, greatest) = Par.iter(0..10).map(|x| (x % 2, x)).grouped().max()?;
    /// assert_eq!(greatest.to_vec()?, [8, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        V: Ordered,
    {
        self.reduce(last_max)
    }

    /// The fold of each key's values, in order. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// // The least and the greatest value, in one pass.
    /// let values = Par.iter(0..10).map(|x| (x % 2, (x, x)));
    /// let (_, spans) = values.grouped().reduce(|a, b| (op::min(a.0, b.0), op::max(a.1, b.1)))?;
    /// assert_eq!(spans.to_vec()?, [(0, 8), (1, 9)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn reduce(self, op: impl Fn(V, V) -> V + Plain) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)> {
        self.aggregate(InOrder(op))
    }

    #[track_caller]
    pub(crate) fn aggregate(self, aggregate: impl Aggregate<V>) -> Result<Pairs<K, V, P::Space>> {
        let on = &self.0.on.for_inner_jobs();
        fold_groups(on, self.0.stage.prepare(on)?, aggregate)
    }
}

/// The distinct keys, and the fold of each one's values.
#[track_caller]
pub(super) fn fold_groups<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    ready: impl Rows<Item = (K, V)>,
    aggregate: impl Aggregate<V>,
) -> Result<Pairs<K, V, P::Space>> {
    if const { K::TIES_ARE_IDENTICAL } {
        return fold_identical(on, ready, aggregate);
    }
    // The key travels with the value, so that the first one is kept. Its built-in key is made once, and cannot lie.
    let keyed = Map { inner: ready, f: with_built_in_key };
    let (_, groups) = fold_identical(on, keyed, InOrder(keeping_first(operator(aggregate))))?;
    unzipped(on, &groups)
}

/// The same, where any key of a group may stand for it.
#[track_caller]
fn fold_identical<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    ready: impl Rows<Item = (K, V)>,
    aggregate: impl Aggregate<V>,
) -> Result<Pairs<K, V, P::Space>> {
    let (mut keys, values) = sorted_pairs(on, ready, aggregate)?;
    let (distinct, folds) = if const { are_wide::<K, V>() } {
        let mut order = checked::collect(on, (0..keys.len()).into_range())?;
        sort_by_key(on, &mut keys, &mut order)?;
        fold_runs(on, &keys, values.view().permute(&order), aggregate)?
    } else {
        fold_runs(on, &keys, values.view(), aggregate)?
    };
    drop((keys, values));
    Ok((trimmed(distinct)?, trimmed(folds)?))
}

/// Whether the values stay where they are, and are read in the order of their keys. A sort would move them twice.
const fn are_wide<K, V>() -> bool {
    size_of::<(K, V)>() > 64
}

#[track_caller]
fn fold_runs<P: Policy, K: Ordered, V: Plain>(
    on: &P,
    keys: &Vector<K, P::Space>,
    values: impl Readable<Item = V>,
    aggregate: impl Aggregate<V>,
) -> Result<Pairs<K, V, P::Space>> {
    let (mut distinct, mut folds) = (Vector::with_capacity(on, keys.len())?, Vector::with_capacity(on, keys.len())?);
    checked::reduce_by_key(on, (keys.view(), values), (distinct.spare(), folds.spare()), tie, operator(aggregate))?;
    Ok((distinct, folds))
}

/// The pairs, in the order of their keys unless they [`are_wide`]: fewer of them, if hashing can fold some.
#[track_caller]
fn sorted_pairs<P: Policy, K: Ordered, V: Plain, R: Rows<Item = (K, V)>>(
    on: &P,
    ready: R,
    aggregate: impl Aggregate<V>,
) -> Result<Pairs<K, V, P::Space>> {
    let (mut keys, mut values) = match checked::group(on, ready.rows(), aggregate)? {
        Hashed::Groups(groups) => groups,
        Hashed::NeedsBuckets(asked) => by_buckets(on, asked, &ready, aggregate)?,
        Hashed::NeedsSort => {
            if const { R::KEEPS_ALL && !are_wide::<K, V>() } {
                let (mut keys, mut values) = room_for(on, &ready)?;
                checked::sorted_copy(on, Flow::new(ready.items(), zip((keys.spare(), values.spare()))), ByFirst)?;
                return Ok((keys, values));
            }
            unzipped(on, &ready)?
        }
    };
    drop(ready);
    if const { !are_wide::<K, V>() } {
        sort_by_key(on, &mut keys, &mut values)?;
    }
    Ok((keys, values))
}

/// The pairs, or fewer if hashing can shorten them once they are stored.
#[track_caller]
fn by_buckets<P: Policy, K: Ordered, V: Plain, R: Rows<Item = (K, V)>>(
    on: &P,
    asked: Buckets,
    ready: &R,
    aggregate: impl Aggregate<V>,
) -> Result<Pairs<K, V, P::Space>> {
    let (mut keys, mut values);
    let hashed = if const { R::KEEPS_ALL } {
        (keys, values) = room_for(on, ready)?;
        checked::copy_and_group(on, asked, Flow::new(ready.items(), zip((keys.spare(), values.spare()))), aggregate)?
    } else {
        (keys, values) = unzipped(on, ready)?;
        checked::copy_and_group(on, asked, Flow::in_place(zip((&mut keys, &mut values))), aggregate)?
    };
    Ok(if let Hashed::Groups(groups) = hashed { groups } else { (keys, values) })
}

/// Whether neither key comes before the other.
pub fn tie<K: Ordered>(a: K, b: K) -> bool {
    Digits::ties(a.key(), b.key())
}

fn with_built_in_key<K: Ordered, V>((key, value): (K, V)) -> (K::Key, (K, V)) {
    (key.key(), (key, value))
}

fn keeping_first<K, V>(op: impl Fn(V, V) -> V + Plain) -> impl Fn((K, V), (K, V)) -> (K, V) + Plain {
    move |a, b| (a.0, op(a.1, b.1))
}

impl<P, S: Copy> Clone for Grouped<'_, P, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, S: Copy> Copy for Grouped<'_, P, S> {}

impl<P: fmt::Debug, S> fmt::Debug for Grouped<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grouped").field(&self.0).finish()
    }
}
