//! Histograms. Each rank adds up a share of the bins, and every rank gets them all.

use super::*;
use scramjet::{Integer, Number, Spare};
use std::ops::RangeBounds;

impl Cluster {
    /// [`scramjet::bincount`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut counts = [0; 3];
    /// cluster.bincount(&Seq, &[2, cluster.rank()], &mut counts, 3)?;
    /// assert_eq!(counts, [1, 1, 2]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn bincount<P: Policy, I: Integer>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = I>,
        out: impl Output<P::Space, Item = usize>,
        bins: usize,
    ) -> Result<()> {
        self.histogram(on, &named::<I>("bincount"), (out, bins), |counts| bincount(on, part, counts, bins))
    }

    /// [`scramjet::histogram_even`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut counts = [0; 2];
    /// cluster.histogram_even(&Seq, &[0.1, 0.2, 0.9], &mut counts, 2, 0.0..1.0)?;
    /// assert_eq!(counts, [4, 2]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn histogram_even<P: Policy, T: Number>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = usize>,
        bins: usize,
        span: impl RangeBounds<T>,
    ) -> Result<()> {
        let count = |counts: Spare<_, _>| histogram_even(on, part, counts, bins, span);
        self.histogram(on, &named::<T>("histogram_even"), (out, bins), count)
    }

    /// [`scramjet::histogram_by_edges`]. Every rank gives all the edges.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # scramjet_cluster::threads(2, |cluster| {
    /// let mut counts = [0; 2];
    /// cluster.histogram_by_edges(&Seq, &[1, 2, 50], &[0, 10, 100], &mut counts)?;
    /// assert_eq!(counts, [4, 2]);
    /// # Ok(())
    /// # }).unwrap();
    /// ```
    pub fn histogram_by_edges<P: Policy, T: Ordered>(
        &self,
        on: &P,
        part: impl Input<P::Space, Item = T>,
        edges: impl Input<P::Space, Item = T>,
        out: impl Output<P::Space, Item = usize>,
    ) -> Result<()> {
        let edges = edges.into_range();
        // Edges that have no length are for the local call to refuse.
        let bins = edges.try_len().map_or(0, |len| len.saturating_sub(1));
        let count = |counts: Spare<_, _>| histogram_by_edges(on, part, edges, counts);
        self.histogram(on, &named::<T>("histogram_by_edges"), (out, bins), count)
    }

    fn histogram<P: Policy>(
        &self,
        on: &P,
        name: &str,
        (out, bins): (impl Output<P::Space, Item = usize>, usize),
        count: impl FnOnce(Spare<usize, P::Space>) -> scramjet::Result<()>,
    ) -> Result<()> {
        self.call(on, &format!("{name} in {bins} bins"), |call| {
            let mut counts = Vector::with_capacity(on, bins)?;
            count(counts.spare())?;
            let shares = call.shares(bins);
            let (own_bins, size) = (shares[call.rank].len(), call.size);
            let counts = call.exchange(on, counts.view(), &shares)?.items;
            let counts = counts.view();
            let totals = collect(
                on,
                tabulated(own_bins, move |bin| (0..size).map(|rank| counts[rank * own_bins + bin]).sum::<usize>()),
            )?;
            Ok(copy(on, &call.broadcast(on, totals.view())?, out)?)
        })
    }
}
