//! From a chain to a value that stays in the policy's memory.

use super::fold::{add_row, counted, longest_run_of, replacing, skipping};
use super::reduce::last_max;
use super::*;
use crate::{Scalar, op};

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// As [`sum`](Self::sum), into a scalar. Under a [`Queued`](crate::Queued) policy it does not wait, and neither do
    /// the other methods that write a scalar.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let mut sum = Scalar::new(&Par, 0)?;
    /// Par.iter(1..=4).sum_into(&mut sum)?;
    /// assert_eq!(sum.read()?, 10);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sum_into<T: Arithmetic>(self, out: &mut Scalar<T, P::Space>) -> Result<()>
    where
        S: Stage<Item = T>,
    {
        self.fold_rows_into((T::ZERO, longest_run_of::<T>()), (add_row, T::plus), out.0.view_mut())
    }

    /// As [`count`](Self::count), into a scalar.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let mut count = Scalar::new(&Par, 0)?;
    /// Par.iter(0..10).filter(|x| x % 3 == 0).count_into(&mut count)?;
    /// assert_eq!(count.read()?, 4);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn count_into(self, out: &mut Scalar<usize, P::Space>) -> Result<()> {
        self.fold_rows_into((0, usize::MAX), (counted, usize::wrapping_add), out.0.view_mut())
    }

    /// The least item in the default order, or `None` if there are none, into a scalar. Of ties it is any.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let mut least = Scalar::new(&Par, None)?;
    /// Par.iter(&[2, 9, 1]).min_into(&mut least)?;
    /// assert_eq!(least.read()?, Some(1));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn min_into(self, out: &mut Scalar<Option<S::Item>, P::Space>) -> Result<()>
    where
        S::Item: Ordered,
    {
        self.map(Some).fold_into(None, of_those_there(op::min), of_those_there(op::min), out)
    }

    /// As [`min_into`](Self::min_into), for the greatest item. NaN is last.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let mut greatest = Scalar::new(&Par, None)?;
    /// Par.iter(&[2, 9, 1]).max_into(&mut greatest)?;
    /// assert_eq!(greatest.read()?, Some(9));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn max_into(self, out: &mut Scalar<Option<S::Item>, P::Space>) -> Result<()>
    where
        S::Item: Ordered,
    {
        self.map(Some).fold_into(None, of_those_there(last_max), of_those_there(last_max), out)
    }

    /// As [`fold`](Self::fold), into a scalar.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let mut any_odd = Scalar::new(&Par, false)?;
    /// Par.iter(&[4, 9, 2]).fold_into(false, |any, x| any | (x % 2 == 1), |a, b| a | b, &mut any_odd)?;
    /// assert!(any_odd.read()?);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn fold_into<A: Plain>(
        self,
        init: A,
        step: impl Fn(A, S::Item) -> A + Plain,
        merge: impl Fn(A, A) -> A + Plain,
        out: &mut Scalar<A, P::Space>,
    ) -> Result<()> {
        self.fold_rows_into((init, usize::MAX), (skipping(replacing(step)), merge), out.0.view_mut())
    }

    #[track_caller]
    pub(super) fn fold_rows_into<A: Plain>(
        self,
        start: (A, usize),
        steps: (impl Fn(&mut A, Flagged<S::Item>) + Plain, impl Fn(A, A) -> A + Plain),
        out: impl Writable<Item = A>,
    ) -> Result<()> {
        let ready = self.stage.without_wait(self.on)?;
        checked::fold_into(self.on, (ready.rows(), ready.count()), start, steps, out)
    }
}

fn of_those_there<T: Plain>(op: impl Fn(T, T) -> T + Plain) -> impl Fn(Option<T>, Option<T>) -> Option<T> + Plain {
    move |a, b| a.zip(b).map(|(a, b)| op(a, b)).or(a).or(b)
}
