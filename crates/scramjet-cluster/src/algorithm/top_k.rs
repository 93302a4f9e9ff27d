//! The largest items. Each rank sends its own to all others, and every rank gets the result.

use super::*;

impl Cluster {
    /// [`scramjet::top_k`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut best = [0; 3];
    /// cluster.top_k(&Seq, &[[5, 9, 1], [7, 2, 8]][cluster.rank()], &mut best, 3)?;
    /// assert_eq!(best, [9, 8, 7]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn top_k<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = T>,
        k: usize,
    ) -> Result<()> {
        self.top_k_on(on, part, out, k, std::convert::identity)
    }

    /// [`scramjet::top_k_on`]. With a `zip`, each key takes its value along.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut best = [(0, 0)];
    /// cluster.top_k_on(&Seq, zip((&[5, 9], constant(cluster.rank()))), &mut best, 1, |(score, _)| score)?;
    /// assert_eq!(best, [(9, 0)]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn top_k_on<P: Policy, T: Item<M>, K: Ordered, M>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = T>,
        k: usize,
        key: impl Fn(T) -> K + Plain,
    ) -> Result<()> {
        self.call(on, &named::<T>(format_args!("top_k for k = {k}")), |call| {
            let part = part.into_range();
            let mut best = Vector::with_capacity(on, k.min(part.try_len()?))?;
            top_k_on(on, part, best.spare(), k, key)?;
            Ok(top_k_on(on, &call.broadcast(on, best.view())?, out, k, key)?)
        })
    }
}
