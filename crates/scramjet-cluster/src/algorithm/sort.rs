//! Sorts. Each rank sorts its part, cuts it where the shares begin, and merges the runs that it is sent.

use super::*;
use std::mem::{replace, swap};
use std::ops::Range;

/// Keys and their values.
pub type Pairs<K, V, S> = (Vector<K, S>, Vector<V, S>);

impl Cluster {
    /// [`scramjet::sort`], which is stable. Afterwards the parts are as even as [`rebalance`](Self::rebalance) leaves
    /// them, whatever the keys are.
    ///
    /// An item crosses ranks once at most. A rank needs memory for twice the larger of its old and its new part. After
    /// an error, the ranks together have all the items, unless a GPU was lost or `key` panicked on one.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut part = Vector::from_slice(&Seq, [&[9, 2, 7][..], &[4]][cluster.rank()])?;
    /// cluster.sort(&Seq, &mut part)?;
    /// assert_eq!(part.to_vec()?, [[2, 4], [7, 9]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn sort<P: Policy, T: Ordered + Item<M>, M>(&self, on: &P, part: &mut Vector<T, P::Space>) -> Result<()> {
        self.call(on, &named::<T>("sort"), |call| {
            sort(on, &mut *part)?;
            if call.size > 1 {
                let mut units = Vector::from_slice(on, &vec![(); part.len()])?;
                let parts = cuts::exact(call, on, part.view())?;
                merge_across(call, on, part, &mut units, &parts)?;
            }
            Ok(())
        })
    }

    /// [`sort`](Self::sort) of keys, each of which takes its value along. For several columns, make the value a tuple.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut keys = Vector::from_slice(&Seq, &[2, 1])?;
    /// let mut values = Vector::filled(&Seq, 2, cluster.rank())?;
    /// cluster.sort_by_key(&Seq, &mut keys, &mut values)?;
    /// assert_eq!((keys.to_vec()?, values.to_vec()?), (vec![cluster.rank() + 1; 2], vec![0, 1]));
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn sort_by_key<P: Policy, K: Ordered + Item<M>, V: Item<N>, M, N>(
        &self,
        on: &P,
        keys: &mut Vector<K, P::Space>,
        values: &mut Vector<V, P::Space>,
    ) -> Result<()> {
        self.call(on, &named::<(K, V)>("sort_by_key"), |call| {
            sort_by_key(on, &mut *keys, &mut *values)?;
            if call.size > 1 {
                let parts = cuts::exact(call, on, keys.view())?;
                merge_across(call, on, keys, values, &parts)?;
            }
            Ok(())
        })
    }
}

/// Sends each rank its part of some sorted pairs, and replaces them with the merge of those that come. Whenever it
/// fails, each pair is in the vectors of exactly one rank.
pub fn merge_across<P: Policy, K: Ordered + Item<M>, V: Item<N>, M, N>(
    call: &Call,
    on: &P,
    keys: &mut Vector<K, P::Space>,
    values: &mut Vector<V, P::Space>,
    parts: &[Range<usize>],
) -> Result<()> {
    let Received { items: new_keys, parts: mut runs } = call.exchange(on, keys.view(), parts)?;
    let new_values = call.exchange(on, values.view(), parts)?.items;
    call.meet("the arrival of all items", &[])?;
    let old = (replace(keys, new_keys), replace(values, new_values));

    runs.retain(|run| !run.is_empty());
    if runs.len() < 2 {
        return Ok(());
    }
    let mut next = (with_room(on, old.0, keys.len())?, with_room(on, old.1, keys.len())?);
    while runs.len() > 1 {
        next.0.clear();
        next.1.clear();
        for pair in runs.chunks(2) {
            let (left, right) = (pair[0].clone(), pair.get(1).cloned().unwrap_or_default());
            let (left_keys, right_keys) = (keys.slice(left.clone()), keys.slice(right.clone()));
            merge_by_key(
                on,
                left_keys,
                right_keys,
                values.slice(left),
                values.slice(right),
                next.0.spare(),
                next.1.spare(),
            )?;
        }
        internal::finish(on)?;
        swap(keys, &mut next.0);
        swap(values, &mut next.1);
        runs = runs.chunks(2).map(|pair| pair[0].start..pair[pair.len() - 1].end).collect();
    }
    Ok(())
}

/// A vector with room for `len` items: the old one if it has about that much, since fresh pages are slow to touch.
fn with_room<P: Policy, T: Plain>(on: &P, old: Vector<T, P::Space>, len: usize) -> Result<Vector<T, P::Space>> {
    if (len..=len + len / 8).contains(&old.capacity()) {
        return Ok(old);
    }
    drop(old);
    Ok(Vector::with_capacity(on, len)?)
}
