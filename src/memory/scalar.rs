//! One value in the memory of a policy.

use super::span::Span;
use super::{Vector, View};
use crate::{Dynamic, Plain, Policy, Result, Space};
use std::fmt;

/// A value that stays in the memory of a policy. Chains write it, and later closures read it, with no wait between.
///
/// ```
/// # use scramjet::prelude::*;
/// # use scramjet::Scalar;
/// let on = Par.queued()?;
/// let (mut shares, mut total) = (Vector::from_slice(&on, &[1.0, 3.0])?, Scalar::new(&on, 0.0)?);
/// on.iter(&shares).sum_into(&mut total)?;
/// let total = total.view();
/// transform_in_place(&on, &mut shares, move |x| x / total.get())?;
/// assert_eq!(shares.to_vec()?, [0.25, 0.75]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "device_scalar", alias = "FutureValue")]
pub struct Scalar<T, S: Space>(pub(crate) Vector<T, S>);

impl<T: Plain, S: Space> Scalar<T, S> {
    /// The value, after the work so far of the policy that made the scalar.
    pub fn read(&self) -> Result<T> {
        Ok(self.0.first()?.expect("a scalar has one item"))
    }

    /// The value, for closures.
    pub fn view(&self) -> ScalarView<'_, T, S> {
        ScalarView(self.0.view())
    }

    /// As [`Vector::hand_to`].
    #[track_caller]
    pub fn hand_to(&mut self, on: &impl Policy<Space = S>) -> Result<()> {
        self.0.hand_to(on)
    }
}

/// A borrow of a [`Scalar`], which a `move` closure can capture.
#[derive(Clone, Copy)]
pub struct ScalarView<'a, T, S: Space>(pub(crate) View<'a, T, S>);

impl<'a, T: Plain, S: Space> ScalarView<'a, T, S> {
    /// The value.
    ///
    /// # Panics
    /// In code that does not run where the value is. From the host, use [`Scalar::read`].
    #[track_caller]
    #[inline]
    pub fn get(self) -> T {
        // SAFETY: the view has one item, and it is in this place.
        unsafe { self.0.span.here().cast::<T>().read() }
    }

    /// The same value, as one of any space.
    pub(crate) fn erased(self) -> ScalarView<'a, T, Dynamic> {
        // SAFETY: the item and its place are the same.
        ScalarView(unsafe { View::new(self.0.span.erased()) })
    }

    /// The value at the front of this one.
    ///
    /// # Safety
    /// A `T` starts with a `U`.
    pub(crate) unsafe fn first_field<U: Plain>(self) -> ScalarView<'a, U, S> {
        // SAFETY: the caller's promise.
        ScalarView(unsafe { View::new(Span::new(self.0.span.first().cast(), 1, self.0.span.place())) })
    }
}

impl<T, S: Space> fmt::Debug for Scalar<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scalar").field(&self.0).finish()
    }
}

impl<T, S: Space> fmt::Debug for ScalarView<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ScalarView").field(&self.0).finish()
    }
}
