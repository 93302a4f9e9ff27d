//! Joins. The hash of a key says which rank *owns* it, and the right pairs go to their owners.

use super::*;
use crate::internal::{first_of_pair, tie};
use std::convert::identity;

/// It is not the seed of a local table, all of whose keys would otherwise have similar hashes.
const SEED: u64 = 0x243f_6a88_85a3_08d3;

impl Cluster {
    /// [`Iter::join`] of all ranks' chains. A rank gets the rows of its own left pairs, so the order is one machine's.
    ///
    /// No left value moves. A rank asks once for each of its distinct left keys, so a common key costs no more than a
    /// rare one. A right pair goes to the rank that owns its key, and from there to each that asks. The left chain runs
    /// twice.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (sales, regions) = ([(2, 'a'), (9, 'b')], [(2, cluster.rank())]);
    /// let rows = cluster.join(Seq.iter(&sales), Seq.iter(&regions))?;
    /// assert_eq!(rows.to_vec()?, [(2, 'a', 0), (2, 'a', 1)]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn join<P: Policy, K: Ordered + Item<M>, L: Plain, R: Item<N>, M, N>(
        &self,
        left: Iter<P, impl Stage<Item = (K, L)>>,
        right: Iter<P, impl Stage<Item = (K, R)>>,
    ) -> Result<Vector<(K, L, R), P::Space>> {
        let on = left.policy();
        self.call(on, &named::<(K, L, R)>("join"), |call| {
            if call.size == 1 {
                return Ok(left.join(right).collect()?);
            }
            let owned = to_owners(call, on, right.collect()?, first_of_pair)?.items;
            let mut keys = left.map(first_of_pair).sorted()?;
            let distinct = unique_by(on, &mut keys, tie)?;
            keys.truncate(distinct);
            let matches = answers(call, on, to_owners(call, on, keys, identity)?, owned)?;
            Ok(left.join(&matches).collect()?)
        })
    }

    /// The rows of [`join`](Self::join), each on the rank that owns its key. There they are in one machine's order.
    ///
    /// A pair of either side crosses ranks once at most. All left pairs with one key meet on one rank.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (sales, regions) = ([(2, 10), (9, 20)], [(2, cluster.rank())]);
    /// let rows = cluster.unordered_join(Seq.iter(&sales), Seq.iter(&regions))?;
    /// assert_eq!(cluster.count(Seq.iter(&rows))?, 4);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    #[doc(alias = "shuffle_join")]
    pub fn unordered_join<P: Policy, K: Ordered + Item<M>, L: Item<N>, R: Item<O>, M, N, O>(
        &self,
        left: Iter<P, impl Stage<Item = (K, L)>>,
        right: Iter<P, impl Stage<Item = (K, R)>>,
    ) -> Result<Vector<(K, L, R), P::Space>> {
        let on = left.policy();
        self.call(on, &named::<(K, L, R)>("unordered_join"), |call| {
            if call.size == 1 {
                return Ok(left.join(right).collect()?);
            }
            let left = to_owners(call, on, left.collect()?, first_of_pair)?.items;
            let right = to_owners(call, on, right.collect()?, first_of_pair)?.items;
            Ok(on.iter(&left).join(&right).collect()?)
        })
    }
}

/// Sends each item to the rank that owns its key. They keep their order.
fn to_owners<P: Policy, T: Item<M>, K: Ordered, M>(
    call: &Call,
    on: &P,
    mut items: Vector<T, P::Space>,
    key: impl Fn(T) -> K + Plain,
) -> Result<Received<T, P::Space>> {
    let size = call.size as u32;
    let owner = move |item| internal::scaled(internal::hash(key(item).key(), SEED), size) as u16;
    let mut owners = collect(on, items.view().map(owner))?;
    sort_by_key(on, &mut owners, &mut items)?;
    to_ranks(call, on, owners, items)
}

/// Sends each item to the rank beside it. Those do not fall.
fn to_ranks<P: Policy, T: Item<M>, M>(
    call: &Call,
    on: &P,
    ranks: Vector<u16, P::Space>,
    items: Vector<T, P::Space>,
) -> Result<Received<T, P::Space>> {
    let mut counts = Vector::with_capacity(on, call.size)?;
    bincount(on, &ranks, counts.spare(), call.size)?;
    drop(ranks);
    call.exchange(on, items.view(), &end_to_end(counts.to_vec()?))
}

/// Sends each rank the pairs whose keys it has asked for, and gives those that this rank has.
fn answers<P: Policy, K: Ordered + Item<M>, R: Item<N>, M, N>(
    call: &Call,
    on: &P,
    asked: Received<K, P::Space>,
    owned: Vector<(K, R), P::Space>,
) -> Result<Vector<(K, R), P::Space>> {
    let ends = Vector::from_slice(on, &Vec::from_iter(asked.parts.iter().map(|part| part.end)))?;
    let ends = ends.view();
    let with_asker = move |(i, key)| (key, ends[..].partition_point(|&end| end <= i) as u16);
    let matches = on.iter(&asked.items).enumerate().map(with_asker).join(&owned);
    let (askers, pairs) = matches.map(|(key, asker, value)| (asker, (key, value))).unzip()?;
    drop((asked, owned));
    Ok(to_ranks(call, on, askers, pairs)?.items)
}
