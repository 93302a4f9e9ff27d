//! Calls that only move things between ranks.

use super::*;
use std::fmt::Display;

impl Cluster {
    /// Shares the outcome of some work of the ranks' own. If it is an error on any rank, it is
    /// [`Failed`](Error::Failed) on all. No rank returns before all have called it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let parsed = cluster.agree(["7", "x"][cluster.rank()].parse::<u32>());
    /// assert_eq!(parsed.unwrap_err().to_string(), "rank 1 failed: invalid digit found in string");
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    #[doc(alias = "barrier")]
    pub fn agree<T>(&self, outcome: Result<T, impl Display>) -> Result<T> {
        self.call(&Seq, "agree", |_| outcome.map_err(|error| Error::local(error.to_string())))
    }

    /// Each rank's value, in rank order. It may have up to 1 MiB.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.all_gather(10 * cluster.rank())?, [0, 10]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn all_gather<T: Item<M>, M>(&self, value: T) -> Result<Vec<T>> {
        const { assert!(size_of::<T>() <= 1 << 20, "send a value of more than 1 MiB with `all_to_all`") };
        self.call(&Seq, &named::<T>("all_gather"), |call| call.gather_one(value))
    }

    /// Sends the first `counts[0]` items to rank 0, the next `counts[1]` to rank 1, and so on. Gives what has come, in
    /// rank order, and how many items are from each rank.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (items, counts) = cluster.all_to_all(&Seq, &[7, 8, 9], &[1, 2])?;
    /// assert_eq!(items.to_vec()?, [&[7, 7][..], &[8, 9, 8, 9]][cluster.rank()]);
    /// assert_eq!(counts, [cluster.rank() + 1; 2]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    ///
    /// # Errors
    /// [`Failed`](Error::Failed) unless there is a count for each rank, and they add up to the number of items.
    #[expect(clippy::type_complexity, reason = "the docs should show the two vectors")]
    pub fn all_to_all<'a, P: Policy, T: Item<M> + 'a, M>(
        &self,
        on: &P,
        items: impl IntoRange<Item = T, Range = View<'a, T, P::Space>>,
        counts: &[usize],
    ) -> Result<(Vector<T, P::Space>, Vec<usize>)> {
        self.call(on, &named::<T>("all_to_all"), |call| {
            let (items, sum) = (items.into_range(), counts.iter().map(|&count| count as u128).sum::<u128>());
            if (counts.len(), sum) != (call.size, items.len() as u128) {
                let (given, size, len) = (counts.len(), call.size, items.len());
                let reason = format!("{given} counts add up to {sum}, but there are {size} ranks and {len} items");
                return Err(Error::local(reason));
            }
            let Received { items, parts } = call.exchange(on, items, &end_to_end(counts.iter().copied()))?;
            Ok((items, parts.iter().map(ExactSizeIterator::len).collect()))
        })
    }

    /// Moves items until the parts differ in length by one at most, with the longer ones first. The order stays. After
    /// an error, every part is as it was.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut part = Vector::from_slice(&Seq, [&[][..], &[7, 8, 9]][cluster.rank()])?;
    /// cluster.rebalance(&Seq, &mut part)?;
    /// assert_eq!(part.to_vec()?, [&[7, 8][..], &[9]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn rebalance<P: Policy, T: Item<M>, M>(&self, on: &P, part: &mut Vector<T, P::Space>) -> Result<()> {
        let moved = self.call(on, &named::<T>("rebalance"), |call| {
            let has = end_to_end(call.gather_one(part.len())?);
            let wants = call.shares(has[call.size - 1].end);
            (has != wants).then(|| call.realign(on, part.view(), (&has, &wants))).transpose()
        })?;
        moved.into_iter().for_each(|moved| *part = moved);
        Ok(())
    }
}
