//! Running folds. Each rank scans its part from the fold of all parts before it.

use super::reduce::fold_of_part;
use super::*;

impl Cluster {
    /// [`scramjet::inclusive_scan`]. Each rank's `out` gets the folds at the positions of its own part.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut sums = [0; 2];
    /// cluster.inclusive_scan(&Seq, &[1, 2], &mut sums, op::plus)?;
    /// assert_eq!(sums, [[1, 3], [4, 6]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn inclusive_scan<P: Policy, T: Item<M>, M>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = T>,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        self.call(on, &named::<T>("inclusive_scan"), |call| {
            let part = part.into_range();
            Ok(match fold_before(call, on, part, None, op)? {
                Some(before) => inclusive_scan_from(on, part, out, before, op),
                None => inclusive_scan(on, part, out, op),
            }?)
        })
    }

    /// [`scramjet::exclusive_scan`], in the same way and from rank 0's `init`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut offsets = [0; 2];
    /// cluster.exclusive_scan(&Seq, &[1, 2], &mut offsets, 0, op::plus)?;
    /// assert_eq!(offsets, [[0, 1], [3, 4]][cluster.rank()]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn exclusive_scan<P: Policy, T: Item<M>, M>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = T>,
        init: T,
        op: impl Fn(T, T) -> T + Plain,
    ) -> Result<()> {
        self.call(on, &named::<T>("exclusive_scan"), |call| {
            let part = part.into_range();
            let before = fold_before(call, on, part, (call.rank == 0).then_some(init), op)?;
            Ok(exclusive_scan(on, part, out, before.unwrap_or(init), op)?)
        })
    }
}

/// The fold of the parts before this rank's. `op` makes no fold that one machine's scan would have no use for.
fn fold_before<P: Policy, T: Item<M>, M>(
    call: &Call,
    on: &P,
    part: impl Source<P::Space, Item = T>,
    init: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    let lens = call.gather_one(part.try_len()?)?;
    let is_needed = lens[call.rank + 1..].iter().any(|&len| len > 0);
    let folds = call.gather(if is_needed { fold_of_part(on, part, init, op)? } else { None })?;
    if lens[call.rank] == 0 { Ok(None) } else { fold_in_order(on, &folds[..call.rank].concat(), op) }
}
