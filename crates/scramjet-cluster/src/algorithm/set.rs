//! Set operations. Both sides are cut at the same keys, and each rank works on what lies between two cuts.

use super::*;
use scramjet::Spare;

impl Cluster {
    /// [`scramjet::set_union`] of two ranges that are sorted across the ranks, as [`sort`](Self::sort) leaves them.
    /// They need not be split alike.
    ///
    /// It gives this rank's part of the result. An item crosses ranks once at most, and all items that tie meet on one
    /// rank.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (left, right) = [([1, 2], [2, 3]), ([4, 5], [5, 6])][cluster.rank()];
    /// let part = cluster.set_union(&Seq, &left, &right)?;
    /// assert_eq!(part.to_vec()?, [[1, 2, 3], [4, 5, 6]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn set_union<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        left: impl Input<P::Space, Item = T>,
        right: impl Input<P::Space, Item = T>,
    ) -> Result<Vector<T, P::Space>> {
        self.set_operation(on, "set_union", (left, right), |left, right, out| set_union(on, left, right, out))
    }

    /// [`scramjet::set_intersection`], in the same way as [`set_union`](Self::set_union).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (left, right) = [([1, 2], [2, 3]), ([4, 5], [5, 6])][cluster.rank()];
    /// let part = cluster.set_intersection(&Seq, &left, &right)?;
    /// assert_eq!(part.to_vec()?, [[2], [5]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn set_intersection<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        left: impl Input<P::Space, Item = T>,
        right: impl Input<P::Space, Item = T>,
    ) -> Result<Vector<T, P::Space>> {
        self.set_operation(on, "set_intersection", (left, right), |left, right, out| {
            set_intersection(on, left, right, out)
        })
    }

    /// [`scramjet::set_difference`], in the same way as [`set_union`](Self::set_union).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (left, right) = [([1, 2], [2, 3]), ([4, 5], [5, 6])][cluster.rank()];
    /// let part = cluster.set_difference(&Seq, &left, &right)?;
    /// assert_eq!(part.to_vec()?, [[1], [4]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn set_difference<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        left: impl Input<P::Space, Item = T>,
        right: impl Input<P::Space, Item = T>,
    ) -> Result<Vector<T, P::Space>> {
        self.set_operation(on, "set_difference", (left, right), |left, right, out| set_difference(on, left, right, out))
    }

    /// [`scramjet::set_symmetric_difference`], in the same way as [`set_union`](Self::set_union).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let (left, right) = [([1, 2], [2, 3]), ([4, 5], [5, 6])][cluster.rank()];
    /// let part = cluster.set_symmetric_difference(&Seq, &left, &right)?;
    /// assert_eq!(part.to_vec()?, [[1, 3], [4, 6]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn set_symmetric_difference<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        left: impl Input<P::Space, Item = T>,
        right: impl Input<P::Space, Item = T>,
    ) -> Result<Vector<T, P::Space>> {
        self.set_operation(on, "set_symmetric_difference", (left, right), |left, right, out| {
            set_symmetric_difference(on, left, right, out)
        })
    }

    fn set_operation<P: Policy, T: Ordered + Item<M>, M>(
        &self,
        on: &P,
        name: &str,
        (left, right): (impl Input<P::Space, Item = T>, impl Input<P::Space, Item = T>),
        locally: impl FnOnce(View<T, P::Space>, View<T, P::Space>, Spare<T, P::Space>) -> scramjet::Result<usize>,
    ) -> Result<Vector<T, P::Space>> {
        self.call(on, &named::<T>(name), |call| {
            let mut sides = [collect(on, left)?, collect(on, right)?];
            if call.size > 1 {
                let parts = cuts::between_keys(call, on, sides.each_ref().map(Vector::view))?;
                for (side, parts) in sides.iter_mut().zip(parts) {
                    *side = call.exchange(on, side.view(), &parts)?.items;
                }
            }
            let mut result = Vector::with_capacity(on, sides[0].len() + sides[1].len())?;
            locally(sides[0].view(), sides[1].view(), result.spare())?;
            drop(sides);
            Ok(if result.len() < result.capacity() / 4 { result.try_clone()? } else { result })
        })
    }
}
