//! The rows or the windows of a view, each as a view.

use super::View;
use crate::range::extent::{Extent, RangeError};
use crate::range::sealed::{Access, RawParts, impl_range};
use crate::{Plain, Space};
use scramjet_kernels::range::{Lookup, Raw};
use scramjet_kernels::thread::Footprint;

/// The range that [`View::chunks`] and [`View::windows`] give.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Subviews<'a, T, S: Space> {
    raw: RawSubviews<'a, T, S>,
    len: usize,
}

impl<'a, T: Plain, S: Space> View<'a, T, S> {
    /// A range of views of `size` items each, side by side. The last is shorter if `size` does not divide the length.
    /// A size of 0 is an error in the call that gets the range.
    ///
    /// One thread works on a whole view, which suits short rows. To share long rows among threads, or to change them,
    /// give [`chunks`](crate::chunks) to a segmented algorithm.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let points = Vector::from_slice(&Par, &[3.0f32, 4.0, 6.0, 8.0])?;
    /// let norms = points.view().chunks(2).map(|point| point.iter().map(|x| x * x).sum::<f32>().sqrt());
    /// assert_eq!(to_vec(&Par, norms)?, [5.0, 10.0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn chunks(&self, size: usize) -> Subviews<'a, T, S> {
        Subviews { raw: RawSubviews { whole: *self, size, step: size }, len: self.len().div_ceil(size.max(1)) }
    }

    /// A range of all views of `size` adjacent items, which overlap. It is empty if there are fewer items than that.
    /// A size of 0 is an error in the call that gets the range.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let prices = Vector::from_slice(&Par, &[3, 6, 9, 3])?;
    /// let means = prices.view().windows(3).map(|days| days.iter().sum::<i32>() / 3);
    /// assert_eq!(to_vec(&Par, means)?, [6, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn windows(&self, size: usize) -> Subviews<'a, T, S> {
        let len = self.len().saturating_sub(size.saturating_sub(1));
        Subviews { raw: RawSubviews { whole: *self, size, step: 1 }, len }
    }
}

// SAFETY: it is read by safe code.
impl_range! {
    unsafe impl['a, T: Plain, S: Space] Subviews<'a, T, S> {
        type Item = View<'a, T, S>;
        type Raw = RawSubviews<'a, T, S>;

        fn raw_parts(&Subviews { raw, len }: &Self, access: Access) -> RawParts<Self::Raw> {
            raw.whole.span.raw_parts(access)?;
            if raw.size == 0 { Err(RangeError::ZeroSize) } else { Ok((raw, Extent::of(len))) }
        }
    }
    impl Readable {}
    impl In<S> {}
}

/// Item `i` has the `size` items from `i * step` on, or as many as are left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawSubviews<'a, T, S: Space> {
    whole: View<'a, T, S>,
    size: usize,
    step: usize,
}

// SAFETY: the footprint is that of an item, and no columns are visited.
unsafe impl<'a, T: Plain, S: Space> Raw for RawSubviews<'a, T, S> {
    type Item = View<'a, T, S>;
    const FOOTPRINT: Footprint = Footprint::computed::<Self::Item>();
}

impl<T: Plain, S: Space> Lookup for RawSubviews<'_, T, S> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> Self::Item {
        let rest = self.whole.slice(i * self.step..);
        rest.slice(..self.size.min(rest.len()))
    }
}
