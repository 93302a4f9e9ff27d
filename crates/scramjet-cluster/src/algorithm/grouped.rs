//! One fold for each distinct key. Each rank groups its own pairs first, so it sends a key once at most.

use super::sort::{Pairs, merge_across};
use super::*;
use std::fmt;

/// The `(key, value)` pairs of all ranks, which [`Cluster::grouped`] gives.
///
/// Each method gives this rank's share of what its namesake of a [`scramjet::iter::Grouped`] does. So the keys rise
/// from rank to rank, and each is on one rank. The ranks' folds of a key are joined in rank order.
#[must_use = "chains are lazy"]
pub struct Grouped<'a, P, S> {
    cluster: &'a Cluster,
    pairs: Iter<'a, P, S>,
}

impl Cluster {
    /// Groups the `(key, value)` pairs of all ranks' chains by key.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let pairs = Seq.iter(0..4).map(|x| (x % 2, x));
    /// let (keys, sums) = cluster.grouped(pairs).sum()?;
    /// assert_eq!((keys.get(0)?, sums.get(0)?), [(Some(0), Some(4)), (Some(1), Some(8))][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    #[doc(alias = "group_by")]
    pub fn grouped<'a, P: Policy, K: Ordered, V: Plain, S: Stage<Item = (K, V)>>(
        &'a self,
        part: Iter<'a, P, S>,
    ) -> Grouped<'a, P, S> {
        Grouped { cluster: self, pairs: part }
    }
}

#[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
impl<P: Policy, K: Ordered, V: Plain, S: Stage<Item = (K, V)>> Grouped<'_, P, S> {
    /// The sum of each key's values. [`Cluster::grouped`] has an example.
    pub fn sum<M, N>(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        K: Item<M>,
        V: Arithmetic + Item<N>,
    {
        self.fold("sum", || self.pairs.grouped().sum(), internal::plus)
    }

    /// The number of each key's values.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let pairs = Seq.iter(0..4).map(|x| (x % 2, x));
    /// assert_eq!(cluster.grouped(pairs).count()?.1.to_vec()?, [4]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn count<M>(self) -> Result<(Vector<K, P::Space>, Vector<usize, P::Space>)>
    where
        K: Item<M>,
    {
        self.fold("count", || self.pairs.grouped().count(), internal::plus)
    }

    /// The least of each key's values.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let pairs = Seq.iter(0..4).map(|x| (x % 2, x));
    /// assert_eq!(cluster.grouped(pairs).min()?.1.to_vec()?, [cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn min<M, N>(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        K: Item<M>,
        V: Ordered + Item<N>,
    {
        self.fold("min", || self.pairs.grouped().min(), op::min)
    }

    /// The greatest of each key's values.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let pairs = Seq.iter(0..4).map(|x| (x % 2, x));
    /// assert_eq!(cluster.grouped(pairs).max()?.1.to_vec()?, [cluster.rank() + 2]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn max<M, N>(self) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        K: Item<M>,
        V: Ordered + Item<N>,
    {
        self.fold("max", || self.pairs.grouped().max(), internal::last_max)
    }

    /// The fold of each key's values, in order. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let pairs = Seq.iter(0..4).map(|x| (x % 2, x));
    /// assert_eq!(cluster.grouped(pairs).reduce(|first, _| first)?.1.to_vec()?, [cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn reduce<M, N>(self, op: impl Fn(V, V) -> V + Plain) -> Result<(Vector<K, P::Space>, Vector<V, P::Space>)>
    where
        K: Item<M>,
        V: Item<N>,
    {
        self.fold("reduce", || self.pairs.grouped().reduce(op), op)
    }

    /// Joins with `op` the groups that each rank has made `locally`.
    fn fold<F: Item<N>, M, N>(
        &self,
        method: &str,
        locally: impl FnOnce() -> scramjet::Result<Pairs<K, F, P::Space>>,
        op: impl Fn(F, F) -> F + Plain,
    ) -> Result<Pairs<K, F, P::Space>>
    where
        K: Item<M>,
    {
        let on = self.pairs.policy();
        self.cluster.call(on, &named::<(K, V)>(format_args!("grouped {method}")), |call| {
            let (mut keys, mut folds) = locally()?;
            if call.size == 1 {
                return Ok((keys, folds));
            }
            let [parts] = cuts::between_keys(call, on, [keys.view()])?;
            merge_across(call, on, &mut keys, &mut folds, &parts)?;
            let mut groups = (Vector::with_capacity(on, keys.len())?, Vector::with_capacity(on, keys.len())?);
            reduce_by_key_by(on, &keys, &folds, groups.0.spare(), groups.1.spare(), internal::tie, op)?;
            Ok(groups)
        })
    }
}

impl<P: fmt::Debug, S> fmt::Debug for Grouped<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grouped").field("cluster", self.cluster).field("pairs", &self.pairs).finish()
    }
}
