//! From a streamed chain to items on the host: as they are, or as running folds.

#![forbid(unsafe_code)]

use super::chain::over;
use super::fold::joined;
use super::reading::Destination;
use super::sizing::Needs;
use super::{Columns, StreamedIter};
use crate::algorithm::{EXCLUSIVE, INCLUSIVE};
use crate::checked::{self, Flow};
use crate::iter::Arithmetic;
use crate::{Plain, Policy, Result, Vector, WithScratch};

impl<P: Policy, R: Columns, T: Plain, F: Fn(R::Item) -> Option<T> + Plain> StreamedIter<'_, P, R, F> {
    /// Writes the items to the front of host memory, and gives their number.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let mut out = [0; 3];
    /// assert_eq!(Streamed::new(&Par).iter(&[3, 8, 5]).filter(|x| x > 4).copy_to(&mut out)?, 2);
    /// assert_eq!(out, [8, 5, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutputTooShort`](crate::Error::OutputTooShort), with the length that is needed, if the items do not fit.
    #[scramjet_macros::algorithm]
    pub fn copy_to(self, out: &mut [T]) -> Result<usize> {
        self.writing(Destination::Slice(out), |_, _| Ok(()))
    }

    /// The items in a new `Vec`. Its fresh pages make this slower than [`copy_to`](Self::copy_to).
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// assert_eq!(Streamed::new(&Par).iter(&[1, 2]).map(|x| x * 10).to_vec()?, [10, 20]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn to_vec(self) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.writing(Destination::Vec(&mut items), |_, _| Ok(()))?;
        Ok(items)
    }

    /// Writes for each item the sum of all up to and including it, as [`copy_to`](Self::copy_to) does.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let mut sums = [0; 3];
    /// Streamed::new(&Par).iter(&[1, 2, 3]).running_sum(&mut sums)?;
    /// assert_eq!(sums, [1, 3, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn running_sum(self, out: &mut [T]) -> Result<usize>
    where
        T: Arithmetic,
    {
        self.inclusive_scan(out, T::plus)
    }

    /// Writes for each item the fold of all up to and including it, as [`copy_to`](Self::copy_to) does. `op` must be
    /// associative, but need not commute.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let mut records = [0; 4];
    /// Streamed::new(&Par).iter(&[2, 1, 5, 3]).inclusive_scan(&mut records, op::max)?;
    /// assert_eq!(records, [2, 2, 5, 5]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn inclusive_scan(self, out: &mut [T], op: impl Fn(T, T) -> T + Plain) -> Result<usize> {
        let mut carry = None;
        self.writing(Destination::Slice(out), |on, items| {
            checked::scan::<INCLUSIVE, T>(on, Flow::in_place(&mut *items), carry, op)?;
            carry = items.last()?.or(carry);
            Ok(())
        })
    }

    /// The same for the fold of `init` and all before the item.
    ///
    /// ```
    /// # use scramjet::{Streamed, prelude::*};
    /// let mut offsets = [0; 3];
    /// Streamed::new(&Par).iter(&[2, 1, 5]).exclusive_scan(&mut offsets, 0, op::plus)?;
    /// assert_eq!(offsets, [0, 2, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn exclusive_scan(self, out: &mut [T], init: T, op: impl Fn(T, T) -> T + Plain) -> Result<usize> {
        // The last item is folded in only once another has come, as it would be in one piece.
        let (mut before_last, mut last) = (Some(init), None);
        self.writing(Destination::Slice(out), |on, items| {
            let Some(item) = items.last()? else { return Ok(()) };
            let carry = joined(on, before_last, last, op)?;
            checked::scan::<EXCLUSIVE, T>(on, Flow::in_place(&mut *items), carry, op)?;
            (before_last, last) = (items.last()?, Some(item));
            Ok(())
        })
    }

    /// Stores the items of each portion, and lets `change` at them before they are downloaded.
    fn writing(
        self,
        destination: Destination<T>,
        mut change: impl FnMut(&WithScratch<P>, &mut Vector<T, P::Space>) -> Result<()> + Send,
    ) -> Result<usize> {
        let (len, buffered) = (self.input.try_len()?, (R::ROW_BYTES + size_of::<T>(), 2));
        self.streamed.run(Needs { len, buffered, work: 0, fixed: 0, prefers_whole: false }, |on, pipeline| {
            pipeline.write(on, (&self.input, pipeline.in_order(0..len)), destination, |rows, items| {
                over(on, rows, self.steps).copy_to(items.spare())?;
                change(on, items)
            })
        })
    }
}
