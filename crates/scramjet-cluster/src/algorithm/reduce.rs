//! Folds. Each rank sends one value, and every rank gets the result.

use super::*;
use scramjet::Float;

impl Cluster {
    /// Folds rank 0's `init` and then all items with `op`, which should be associative but need not commute.
    ///
    /// The ranks' folds are joined from left to right, so a sum of floats repeats bit for bit for one split of the
    /// data.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.reduce(&Seq, &[1, 2, 3], 100, op::plus)?, 112);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    #[doc(alias = "all_reduce")]
    pub fn reduce<P: Policy, T: Item<M>, M>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<T> {
        self.call(on, &named::<T>("reduce"), |call| {
            let own = fold_of_part(on, part.into_range(), (call.rank == 0).then_some(init), op)?;
            Ok(fold_in_order(on, &call.gather(own)?.concat(), op)?.unwrap_or(init))
        })
    }

    /// The sum of the items of all ranks' chains, which is folded in rank order.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.sum(Seq.iter(0..5).filter(|x| x % 2 == 0))?, 12);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn sum<P: Policy, T: Arithmetic + Item<M>, M>(&self, part: Iter<P, impl Stage<Item = T>>) -> Result<T> {
        self.call(part.policy(), &named::<T>("sum"), |call| {
            Ok(call.gather_one(part.sum()?)?.into_iter().reduce(internal::plus).expect("there is a rank"))
        })
    }

    /// The number of items in all ranks' chains.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.count(Seq.iter(0..5).filter(|x| x % 2 == 0))?, 6);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn count<P: Policy, S: Stage>(&self, part: Iter<P, S>) -> Result<usize> {
        self.call(part.policy(), &named::<S::Item>("count"), |call| Ok(call.gather_one(part.count()?)?.iter().sum()))
    }

    /// [`scramjet::reproducible_sum`], whose bits are the same for every split of the data too.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let part = [&[1e8f32, 1.0][..], &[-1e8]][cluster.rank()];
    /// assert_eq!(cluster.reproducible_sum(&Seq, part)?, 1.0);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn reproducible_sum<P: Policy, T: Float>(&self, on: &P, part: impl Input<P::Space, Item = T>) -> Result<T> {
        self.call(on, &named::<T>("reproducible_sum"), |call| {
            Ok(internal::total_of_partial_sums(&call.gather_one(internal::partial_sum(on, part)?)?)?)
        })
    }
}

/// The fold of `init`, if there is one, and the items.
pub fn fold_of_part<P: Policy, T: Plain>(
    on: &P,
    part: impl Source<P::Space, Item = T>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    Ok(match init {
        Some(init) => Some(reduce(on, part, init, op)?),
        None => on.iter(part).reduce(op)?,
    })
}
