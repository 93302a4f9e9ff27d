//! The first item of each run of equal ones, where a run may go on from one rank to the next.

use super::*;

impl Cluster {
    /// [`scramjet::unique`]: drops each item that equals the one before it, and shortens the part. No item moves to
    /// another rank. For the distinct items, [`sort`](Self::sort) first.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut part = Vector::from_slice(&Seq, &[[1, 1, 2], [2, 3, 3]][cluster.rank()])?;
    /// cluster.unique(&Seq, &mut part)?;
    /// assert_eq!(part.to_vec()?, [&[1, 2][..], &[3]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    #[doc(alias = "dedup")]
    pub fn unique<P: Policy, T: PartialEq + Item<M>, M>(&self, on: &P, part: &mut Vector<T, P::Space>) -> Result<()> {
        self.call(on, &named::<T>("unique"), |call| {
            let before = call.gather(part.last()?)?[..call.rank].concat().pop();
            let goes_on = before.is_some() && before == part.first()?;
            part.dedup(on)?;
            if goes_on {
                shift_left(on, &mut *part, 1)?;
                part.truncate(part.len() - 1);
            }
            Ok(())
        })
    }
}
