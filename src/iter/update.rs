//! A pass that changes some data and sums something at once.

use super::fold::longest_run_of;
use super::*;
use crate::{InOut, InPlace, Scalar};
use std::fmt;

/// A chain beside some data that it will change, which [`Iter::update`] gives.
#[must_use = "chains are lazy"]
pub struct Update<'p, P, S, D, F> {
    chain: Iter<'p, P, S>,
    data: D,
    f: F,
}

impl<'p, P: Policy, S: Indexed> Iter<'p, P, S> {
    /// Calls `f` once with each item and the slot of `data` at its position, and sums what that gives. It saves the pass
    /// that would read the data again. Where there is nothing to sum, use
    /// [`transform_in_place_with`](crate::transform_in_place_with).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// // Subtracts one vector from another, and gives the squared length of what is left.
    /// let mut rest = [4.0, 6.0];
    /// let subtract = |step: f64, rest: &mut f64| {
    ///     *rest -= step;
    ///     *rest * *rest
    /// };
    /// assert_eq!(Par.iter(&[1.0, 2.0]).update(&mut rest, subtract).sum()?, 25.0);
    /// assert_eq!(rest, [3.0, 4.0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the chain runs, [`LengthMismatch`](crate::Error::LengthMismatch) if the data has another length.
    #[doc(alias = "iter_mut")]
    pub fn update<D: InOut<P::Space>, U, F: Fn(S::Item, &mut D::Item) -> U + Plain>(
        self,
        data: D,
        f: F,
    ) -> Update<'p, P, S, D::Range, F> {
        Update { chain: self, data: data.into_range(), f }
    }
}

impl<P: Policy, S: Indexed, D: InPlace<P::Space>, U: Arithmetic, F: Fn(S::Item, &mut D::Item) -> U + Plain>
    Update<'_, P, S, D, F>
{
    /// Runs the pass, and gives the sum as [`Iter::sum`] does. [`Iter::update`] has an example.
    #[scramjet_macros::algorithm]
    pub fn sum(self) -> Result<U> {
        let Self { chain: Iter { on, stage }, data, f } = self;
        checked::update(on, (stage.range(), data), f, (U::ZERO, longest_run_of::<U>()), U::plus)
    }

    /// The same into a scalar, as [`Iter::sum_into`] does.
    ///
    /// ```
    /// # use scramjet::{Scalar, prelude::*};
    /// let (mut items, mut old_sum) = ([5, 6], Scalar::new(&Par, 0)?);
    /// Par.iter(0..2).update(&mut items, |new, item| std::mem::replace(item, new)).sum_into(&mut old_sum)?;
    /// assert_eq!((items, old_sum.read()?), ([0, 1], 11));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sum_into(self, out: &mut Scalar<U, P::Space>) -> Result<()> {
        let Self { chain: Iter { on, stage }, data, f } = self;
        checked::update_into(on, (stage.range(), data), f, (U::ZERO, longest_run_of::<U>()), U::plus, out.0.view_mut())
    }
}

impl<P: fmt::Debug, S, D, F> fmt::Debug for Update<'_, P, S, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Update").field(&self.chain).finish()
    }
}
