//! Folds that keep the order of the items.

use super::*;
use crate::op;

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// The fold of the items in order, or `None` if there are none. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let last_odd = Par.iter(&[3, 5, 8]).filter(|x| x % 2 == 1).reduce(|_, later| later)?;
    /// assert_eq!(last_odd, Some(5));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn reduce(self, op: impl Fn(S::Item, S::Item) -> S::Item + Plain) -> Result<Option<S::Item>> {
        reduce_rows(self.on, &self.stage.prepare(self.on)?, op)
    }

    /// The least item in the default order. Of ties it is the first.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[2.0, f32::NAN, 1.0]).min()?, Some(1.0));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min(self) -> Result<Option<S::Item>>
    where
        S::Item: Ordered,
    {
        extreme(self.on, &self.stage.prepare(self.on)?, |(_, greatest)| greatest, op::min)
    }

    /// The greatest item in the default order, in which NaN is last. Of ties it is the last, as with an `Iterator`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[2, 9, 1]).max()?, Some(9));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max(self) -> Result<Option<S::Item>>
    where
        S::Item: Ordered,
    {
        extreme(self.on, &self.stage.prepare(self.on)?, |(least, _)| least, last_max)
    }

    /// The first item with the least key.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, -1, 1]).min_by_key(i32::abs)?, Some(-1));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min_by_key<K: Ordered>(self, key: impl Fn(S::Item) -> K + Plain) -> Result<Option<S::Item>> {
        Ok(self.map(keyed(key)).reduce(first_least)?.map(|(_, item)| item))
    }

    /// The last item with the greatest key.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, -3, 1]).max_by_key(i32::abs)?, Some(-3));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max_by_key<K: Ordered>(self, key: impl Fn(S::Item) -> K + Plain) -> Result<Option<S::Item>> {
        Ok(self.map(keyed(key)).reduce(last_greatest)?.map(|(_, item)| item))
    }
}

#[track_caller]
fn reduce_rows<R: Rows>(
    on: &impl Policy,
    ready: &R,
    op: impl Fn(R::Item, R::Item) -> R::Item + Plain,
) -> Result<Option<R::Item>> {
    if const { R::KEEPS_ALL } {
        checked::reduce(on, ready.items(), None, op)
    } else {
        Ok(checked::reduce(on, ready.rows(), None, joining(op))?.and_then(Flagged::kept))
    }
}

/// The item that `op` prefers. `loser` picks the bound of the order that it never prefers to another item.
///
/// Where the bounds are known, a dropped row counts as that one, so the loop has no branch and vectorises.
#[track_caller]
fn extreme<T: Ordered, R: Rows<Item = T>>(
    on: &impl Policy,
    ready: &R,
    loser: fn((T, T)) -> T,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    fn or<T: Plain>(loser: T) -> impl Fn(Flagged<T>) -> (bool, T) + Plain {
        move |row| (row.is_kept(), row.kept().unwrap_or(loser))
    }
    fn either<T>(op: impl Fn(T, T) -> T + Plain) -> impl Fn((bool, T), (bool, T)) -> (bool, T) + Plain {
        move |a, b| (a.0 | b.0, op(a.1, b.1))
    }
    if const { R::KEEPS_ALL || T::BOUNDS.is_none() } {
        return reduce_rows(on, ready, op);
    }
    let rows = ready.rows().map(or(loser(T::BOUNDS.expect("there are bounds"))));
    Ok(checked::reduce(on, rows, None, either(op))?.and_then(|(is_item, item)| is_item.then_some(item)))
}

fn joining<T: Plain>(op: impl Fn(T, T) -> T + Plain) -> impl Fn(Flagged<T>, Flagged<T>) -> Flagged<T> + Plain {
    move |a, b| a.join(b, op)
}

/// The greater item, or the later of two that tie.
pub fn last_max<T: Ordered>(a: T, b: T) -> T {
    op::max(b, a)
}

fn keyed<T: Plain, K: Ordered>(key: impl Fn(T) -> K + Plain) -> impl Fn(T) -> (K::Key, T) + Plain {
    move |item| (key(item).key(), item)
}

fn first_least<K: Ordered, T>(a: (K, T), b: (K, T)) -> (K, T) {
    if op::less(b.0, a.0) { b } else { a }
}

fn last_greatest<K: Ordered, T>(a: (K, T), b: (K, T)) -> (K, T) {
    if op::less(b.0, a.0) { a } else { b }
}
