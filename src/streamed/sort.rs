//! Sorts. The first pass sorts each portion where it is. The second gathers, from all of those runs, the items that
//! belong in each portion of the result, and sorts them again.

#![forbid(unsafe_code)]

use super::merge::{MOST_RUNS, between, cuts};
use super::sizing::Needs;
use super::{ColumnsMut, Streamed};
use crate::base::Place;
use crate::base::portions::portions;
use crate::range::{IntoRange, zip};
use crate::{Ordered, Plain, Policy, Result, checked};
use scramjet_kernels::order::{ByFirst, KeyOf, Whole};
use std::iter::successors;

impl<P: Policy> Streamed<'_, P> {
    /// [`sort`](crate::sort) of host data, in place and stably. The host needs no second copy of it, except under
    /// `Seq` or `Par` with neither a cap nor a progress function, where this is the plain sort.
    ///
    /// Data of up to 45% of the cap goes through the device once, and data of up to 60 times the cap twice. Each
    /// further pass allows 256 times as much.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let (mut rows, mut columns) = (vec![1, 0, 1], vec![5, 9, 2]);
    /// Streamed::new(&Par).sort(zip((&mut rows, &mut columns)))?;
    /// assert_eq!((rows, columns), (vec![0, 1, 1], vec![9, 2, 5]));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`CapTooSmall`](crate::Error::CapTooSmall) and [`Cancelled`](crate::Error::Cancelled). After any error but the
    /// loss of the GPU, the data has all its items, though ties may have changed their order.
    #[scramjet_macros::algorithm]
    pub fn sort<T: Ordered>(&self, data: impl IntoRange<Item = T, Range: ColumnsMut>) -> Result<()> {
        self.sort_with(data.into_range(), Whole)
    }

    /// [`sort`](Self::sort) of keys, each of which takes its value along.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let (mut keys, mut values) = ([2, 1, 2], ['a', 'b', 'c']);
    /// Streamed::new(&Par).sort_by_key(&mut keys, &mut values)?;
    /// assert_eq!(values, ['b', 'a', 'c']);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sort_by_key<K: Ordered, V: Plain>(
        &self,
        keys: impl IntoRange<Item = K, Range: ColumnsMut>,
        values: impl IntoRange<Item = V, Range: ColumnsMut>,
    ) -> Result<()> {
        self.sort_with(zip((keys, values)), ByFirst)
    }

    fn sort_with<D: ColumnsMut>(&self, mut data: D, key: impl KeyOf<D::Item>) -> Result<()> {
        let (len, work) = (data.try_len()?, size_of::<D::Item>());
        if self.cap.is_none() && self.report.is_none() && self.on.place().reaches(Place::BORROWED) {
            return checked::radix_sort(&self.on, data, key).and_then(|()| self.on.storage().finish());
        }
        self.run(Needs { len, buffered: (D::ROW_BYTES, 3), work, fixed: 0, prefers_whole: true }, |on, pipeline| {
            let (step, sort) = (pipeline.portion_len, |portion| checked::radix_sort(on, portion, key));
            let run_lens = successors(Some(step), |run_len| run_len.checked_mul(MOST_RUNS));
            let run_lens = Vec::from_iter(run_lens.take_while(|&run_len| run_len < len));
            pipeline.progress.total = len.saturating_mul(1 + run_lens.len());
            pipeline.rearrange(&mut data, pipeline.in_order(0..len), sort)?;
            for run_len in run_lens {
                let mut merged = Vec::new();
                for runs in Vec::from_iter(portions(len, run_len)).chunks(MOST_RUNS) {
                    merged.extend(between(&cuts(runs, step, |row| key.key_of(data.at(row))))?);
                }
                pipeline.rearrange(&mut data, merged.into_iter(), sort)?;
            }
            Ok(())
        })
    }
}
