//! Groups of a streamed chain. Each portion is grouped, and leaves a sorted run of pairs on the host. The runs then go
//! through the device again, in portions that share no key.

#![forbid(unsafe_code)]

use super::chain::over;
use super::columns::Relocate;
use super::merge::{MOST_RUNS, between, cuts};
use super::pipeline::{Fragments, Pipeline};
use super::reading::Destination;
use super::sizing::Needs;
use super::{Columns, StreamedIter};
use crate::base::portions::portions;
use crate::base::splits::compare;
use crate::iter::Arithmetic;
use crate::iter::reduce::last_max;
use crate::iter::sum_words::Sum;
use crate::memory::host_room;
use crate::{IntoRange, Ordered, Plain, Policy, Result, copy, op, zip};
use scramjet_kernels::aggregate::{Aggregate, InOrder};
use std::fmt;
use std::ops::Range;

/// What `docs/chains.md` allows a grouping, however few rows it has.
const TABLE_BYTES: usize = 40 << 20;

/// A streamed chain of `(key, value)` pairs, which [`StreamedIter::grouped`] gives.
///
/// Each method gives what its namesake of a [`Grouped`](crate::iter::Grouped) does, on the host. So there may be more
/// groups than the device could hold.
#[must_use = "chains are lazy"]
pub struct StreamedGrouped<'s, P, R, F>(StreamedIter<'s, P, R, F>);

impl<'s, P: Policy, R: Columns, T: Plain, F: Fn(R::Item) -> Option<T> + Plain> StreamedIter<'s, P, R, F> {
    /// Groups `(key, value)` pairs by key. This needs a cap of more than 41 MiB.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let (shops, amounts) = ([7, 3, 7], [10, 20, 30]);
    /// let totals = Streamed::new(&Par).iter(zip((&shops, &amounts))).grouped().sum()?;
    /// assert_eq!(totals, (vec![3, 7], vec![20, 40]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn grouped(self) -> StreamedGrouped<'s, P, R, F> {
        StreamedGrouped(self)
    }

    /// The distinct items in the default order, and how often each occurs.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&['b', 'a', 'b']).counts()?, (vec!['a', 'b'], vec![1, 2]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn counts(self) -> Result<(Vec<T>, Vec<usize>)>
    where
        T: Ordered,
    {
        StreamedGrouped(self.map(|item| (item, 1))).sum()
    }
}

impl<P: Policy, R: Columns, K: Ordered, V: Plain, F> StreamedGrouped<'_, P, R, F>
where
    F: Fn(R::Item) -> Option<(K, V)> + Plain,
{
    /// The sum of each key's values. [`StreamedIter::grouped`] has an example.
    #[scramjet_macros::algorithm]
    pub fn sum(self) -> Result<(Vec<K>, Vec<V>)>
    where
        V: Arithmetic,
    {
        self.aggregate(Sum)
    }

    /// The number of each key's values.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[(1, 'a'), (0, 'b'), (1, 'c')]).grouped().count()?.1, [1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn count(self) -> Result<(Vec<K>, Vec<usize>)> {
        self.0.map(crate::base::combinator::first_of_pair).counts()
    }

    /// The least of each key's values.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[(1, 5), (0, 6), (1, 4)]).grouped().min()?.1, [6, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min(self) -> Result<(Vec<K>, Vec<V>)>
    where
        V: Ordered,
    {
        self.reduce(op::min)
    }

    /// The greatest of each key's values.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[(1, 5), (0, 6), (1, 4)]).grouped().max()?.1, [6, 5]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max(self) -> Result<(Vec<K>, Vec<V>)>
    where
        V: Ordered,
    {
        self.reduce(last_max)
    }

    /// The fold of each key's values, in order. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let pairs = [(1, 'a'), (0, 'b'), (1, 'c')];
    /// assert_eq!(Streamed::new(&Par).iter(&pairs).grouped().reduce(|_, later| later)?.1, ['b', 'c']);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn reduce(self, op: impl Fn(V, V) -> V + Plain) -> Result<(Vec<K>, Vec<V>)> {
        self.aggregate(InOrder(op))
    }

    fn aggregate(self, aggregate: impl Aggregate<V>) -> Result<(Vec<K>, Vec<V>)> {
        let (StreamedIter { streamed, input, steps }, pair_bytes) = (self.0, size_of::<(K, V)>());
        let (len, buffered) = (input.try_len()?, (R::ROW_BYTES.max(pair_bytes) + pair_bytes, 2));
        // The memory that a grouping frees lies in gaps, so all that it takes at any time is counted.
        let work = 5 * if K::TIES_ARE_IDENTICAL { pair_bytes } else { size_of::<(K::Key, (K, V))>() };
        let mut pairs = Vec::new();
        streamed.run(Needs { len, buffered, work, fixed: TABLE_BYTES, prefers_whole: false }, |on, pipeline| {
            Grouping { on, pipeline, aggregate }.append_all((&input, steps), 0..len, &mut pairs)
        })?;
        let mut columns = (host_room(pairs.len())?, host_room(pairs.len())?);
        columns.extend(pairs);
        Ok(columns)
    }
}

struct Grouping<'a, 'b, P, A> {
    on: &'a P,
    pipeline: &'a mut Pipeline<'b>,
    aggregate: A,
}

impl<P: Policy, A> Grouping<'_, '_, P, A> {
    /// Appends the groups of some rows, as one run.
    fn append_all<R: Relocate, K: Ordered, V: Plain>(
        &mut self,
        chain: (&R, impl Fn(R::Item) -> Option<(K, V)> + Plain),
        rows: Range<usize>,
        out: &mut Vec<(K, V)>,
    ) -> Result<()>
    where
        A: Aggregate<V>,
    {
        let (portion_len, in_order) = (self.pipeline.portion_len, self.pipeline.in_order(rows.clone()));
        if rows.len() <= portion_len {
            return self.append_each(chain, in_order, out).map(drop);
        }
        let (mut pairs, mut runs) = (Vec::new(), Vec::new());
        if rows.len().div_ceil(portion_len) <= MOST_RUNS {
            runs = self.append_each(chain, in_order, &mut pairs)?;
        } else {
            for part in portions(rows.len(), rows.len().div_ceil(MOST_RUNS).max(MOST_RUNS * portion_len)) {
                let start = pairs.len();
                self.append_all(chain, rows.start + part.start..rows.start + part.end, &mut pairs)?;
                runs.push(start..pairs.len());
            }
        }
        self.pipeline.progress.total += pairs.len();
        let merged = between(&cuts_between_keys(&pairs, &runs, portion_len))?;
        self.append_each((&pairs.as_slice().into_range(), Some), merged.into_iter(), out).map(drop)
    }

    /// Appends the groups of each portion, and gives those runs.
    fn append_each<R: Relocate, K: Ordered, V: Plain>(
        &mut self,
        (input, steps): (&R, impl Fn(R::Item) -> Option<(K, V)> + Plain),
        portions: impl Iterator<Item = Fragments> + Send,
        out: &mut Vec<(K, V)>,
    ) -> Result<Vec<Range<usize>>>
    where
        A: Aggregate<V>,
    {
        let (on, aggregate, mut runs, mut end) = (self.on, self.aggregate, Vec::new(), out.len());
        self.pipeline.write(on, (input, portions), Destination::Vec(out), |rows, pairs| {
            // Once they are stored, the pairs of the input and those of runs need the same kernels.
            over(on, rows, steps).copy_to(pairs.spare())?;
            let (keys, folds) = on.iter(&*pairs).grouped().aggregate(aggregate)?;
            runs.push(end..end + keys.len());
            end += keys.len();
            pairs.clear();
            copy(on, zip((&keys, &folds)), pairs.spare())
        })?;
        Ok(runs)
    }
}

/// Cuts for portions that share no key. A run has a key only once, so a cut has to go back by one item at most.
fn cuts_between_keys<K: Ordered, V: Plain>(pairs: &[(K, V)], runs: &[Range<usize>], most: usize) -> Vec<Vec<usize>> {
    let key = |row: usize| pairs[row].0.key();
    let mut cuts = cuts(runs, if pairs.len() <= most { most } else { most - runs.len() }, key);
    for cut in &mut cuts {
        let nexts = cut.iter().zip(runs).filter(|(row, run)| run.contains(row)).map(|(&row, _)| key(row));
        let Some(next) = nexts.min_by(|&a, &b| compare(a, b)) else { continue };
        for (row, run) in cut.iter_mut().zip(runs) {
            *row -= usize::from(*row > run.start && compare(key(*row - 1), next).is_eq());
        }
    }
    cuts
}

impl<P, R: Copy, F: Copy> Clone for StreamedGrouped<'_, P, R, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R: Copy, F: Copy> Copy for StreamedGrouped<'_, P, R, F> {}

impl<P: fmt::Debug, R, F> fmt::Debug for StreamedGrouped<'_, P, R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StreamedGrouped").field(&self.0).finish()
    }
}
