//! Searches. A position counts from the start of rank 0's part, and every rank gets it.

use super::*;

impl Cluster {
    /// The position of the first item that equals `value`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.find(&Seq, &[7, cluster.rank()], 1)?, Some(3));
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn find<P: Policy, T: Plain + PartialEq>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        value: T,
    ) -> Result<Option<usize>> {
        let part = part.into_range();
        self.call(on, &named::<T>("find"), |call| first_found(call, part.try_len()?, find(on, part, value)?))
    }

    /// The position of the first item for which `pred` holds.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// assert_eq!(cluster.find_if(&Seq, &[0, cluster.rank()], |x| x > 0)?, Some(3));
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn find_if<P: Policy, T: Plain>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        pred: impl Fn(T) -> bool + Plain,
    ) -> Result<Option<usize>> {
        let part = part.into_range();
        self.call(on, &named::<T>("find_if"), |call| first_found(call, part.try_len()?, find_if(on, part, pred)?))
    }

    /// The first position at which two ranges differ, up to the end of the shorter.
    ///
    /// They need not be split alike. If they are not, the right items move to the ranks that have the left ones.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (left, right) = [(&[1, 2, 3][..], &[1][..]), (&[4], &[2, 0, 4])][cluster.rank()];
    /// assert_eq!(cluster.mismatch(&Seq, left, right)?, Some(2));
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn mismatch<P: Policy, A: Plain + PartialEq<B>, B: Item<M>, M>(
        &self,
        on: &P,
        left: impl Input<P::Space, Item = A>,
        right: impl Input<P::Space, Item = B>,
    ) -> Result<Option<usize>> {
        let (left, right) = (left.into_range(), right.into_range());
        self.call(on, &named::<(A, B)>("mismatch"), |call| {
            let lens = call.gather_one([left.try_len()?, right.try_len()?])?;
            let [wants, has] = [0, 1].map(|side| end_to_end(lens.iter().map(|lens| lens[side])));
            let found = if wants == has || call.size == 1 {
                mismatch(on, left, right)?
            } else {
                mismatch(on, left, &call.realign(on, collect(on, right)?.view(), (&has, &wants))?)?
            };
            first_found(call, lens[call.rank][0], found)
        })
    }
}

/// The first of the positions that the ranks have found in parts of these lengths.
fn first_found(call: &Call, len: usize, found: Option<usize>) -> Result<Option<usize>> {
    let all = call.gather_one([len, found.unwrap_or(len)])?;
    let parts = end_to_end(all.iter().map(|[len, _]| *len));
    Ok(parts.into_iter().zip(all).find_map(|(mut part, [_, found])| part.nth(found)))
}
