//! From a streamed chain to one value.

#![forbid(unsafe_code)]

use super::chain::over;
use super::pipeline::Pipeline;
use super::sizing::Needs;
use super::{Columns, StreamedIter};
use crate::algorithm::reproducible_sum::{partial_sum, total_of_partial_sums};
use crate::iter::Arithmetic;
use crate::iter::reduce::last_max;
use crate::{Float, Ordered, Plain, Policy, Range, Result, Seq, WithScratch, constant, op, reduce};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Policy, R: Columns, T: Plain, F: Fn(R::Item) -> Option<T> + Plain> StreamedIter<'_, P, R, F> {
    /// The sum of the items. The last digits of a float depend on the cap.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[1.5, 2.5]).map(|x| (x, 1)).sum()?, (4.0, 2));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sum(self) -> Result<T>
    where
        T: Arithmetic,
    {
        let mut sums = Vec::new();
        self.folding::<T>(|on, pipeline| {
            pipeline
                .read(on, &self.input, |rows| over(on, rows, self.steps).sum().map(|sum| sums.push(sum)).map(Continue))
        })?;
        Seq.iter(&sums).sum()
    }

    /// The [`reproducible_sum`](crate::reproducible_sum) of the items, whose bits do not depend on the cap either.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[1e8f32, 1.0, -1e8]).reproducible_sum()?, 1.0);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn reproducible_sum(self) -> Result<T>
    where
        T: Float + Arithmetic,
    {
        let (mut sums, steps) = (Vec::new(), self.steps);
        let term = move |row| steps(row).unwrap_or(T::ZERO);
        self.folding::<T>(|on, pipeline| {
            pipeline
                .read(on, &self.input, |rows| partial_sum(on, rows.map(term)).map(|sum| sums.push(sum)).map(Continue))
        })?;
        total_of_partial_sums(&sums)
    }

    /// The number of items.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[3, 8, 5]).filter(|x| x > 4).count()?, 2);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn count(self) -> Result<usize> {
        self.map(|_| 1).sum()
    }

    /// The fold of the items in order, or `None` if there are none. `op` must be associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[3, 8, 5]).reduce(|_, later| later)?, Some(5));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn reduce(self, op: impl Fn(T, T) -> T + Plain) -> Result<Option<T>> {
        let mut so_far = None;
        self.folding::<T>(|on, pipeline| {
            pipeline.read(on, &self.input, |rows| {
                so_far = joined(on, so_far, over(on, rows, self.steps).reduce(op)?, op)?;
                Ok(Continue(()))
            })
        })?;
        Ok(so_far)
    }

    /// Adds the items to copies of `init` with `step`, in any order, and makes one of those with `merge`. Merging with
    /// `init` must change nothing.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let widen = |(low, high): (u32, u32), x: u32| (low.min(x), high.max(x));
    /// let merge = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
    /// assert_eq!(Streamed::new(&Par).iter(&[4, 9, 2]).fold((u32::MAX, 0), widen, merge)?, (2, 9));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn fold<A: Plain>(
        self,
        init: A,
        step: impl Fn(A, T) -> A + Plain,
        merge: impl Fn(A, A) -> A + Plain,
    ) -> Result<A> {
        let mut so_far = None;
        self.folding::<A>(|on, pipeline| {
            pipeline.read(on, &self.input, |rows| {
                so_far = joined(on, so_far, Some(over(on, rows, self.steps).fold(init, step, merge)?), merge)?;
                Ok(Continue(()))
            })
        })?;
        Ok(so_far.unwrap_or(init))
    }

    /// The least item in the default order. Of ties it is the first.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[2, 9, 1]).min()?, Some(1));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min(self) -> Result<Option<T>>
    where
        T: Ordered,
    {
        self.reduce(op::min)
    }

    /// The greatest item in the default order. Of ties it is the last.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[2, 9, 1]).max()?, Some(9));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max(self) -> Result<Option<T>>
    where
        T: Ordered,
    {
        self.reduce(last_max)
    }

    /// The first item for which `pred` holds. It stops at that item's portion. For the position, enumerate the input.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let numbered = zip((counting(0), &['a', 'b', 'b']));
    /// assert_eq!(Streamed::new(&Par).iter(numbered).find(|(_, letter)| letter == 'b')?, Some((1, 'b')));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn find(self, pred: impl Fn(T) -> bool + Plain) -> Result<Option<T>> {
        let mut found = None;
        self.folding::<T>(|on, pipeline| {
            pipeline.read(on, &self.input, |rows| {
                found = over(on, rows, self.steps).find(pred)?;
                Ok(if found.is_some() { Break(()) } else { Continue(()) })
            })
        })?;
        Ok(found)
    }

    /// Runs a pass that stores nothing but some accumulators of type `A`.
    fn folding<A>(&self, pass: impl FnOnce(&WithScratch<P>, &mut Pipeline) -> Result<()>) -> Result<()> {
        let (len, work) = (self.input.try_len()?, size_of::<(bool, T, A)>().div_ceil(32));
        self.streamed.run(Needs { len, buffered: (R::ROW_BYTES, 2), work, fixed: 0, prefers_whole: false }, pass)
    }
}

/// The fold of those of two values that are there. The policy makes it, since `op` may read its memory.
pub(super) fn joined<T: Plain>(
    on: &impl Policy,
    earlier: Option<T>,
    later: Option<T>,
    op: impl Fn(T, T) -> T + Plain,
) -> Result<Option<T>> {
    let Some((earlier, later)) = earlier.zip(later) else { return Ok(earlier.or(later)) };
    reduce(on, constant(later).take(1), earlier, op).map(Some)
}
