//! What an algorithm may ask of a range, and of an argument.

use super::Range;
use super::sealed::{In, Readable, Writable};
use crate::{Plain, Space};

/// What can be passed as a range. Implement it for a borrow of a container of your own.
///
/// ```
/// # use scramjet::prelude::*;
/// struct Points<S: Space> {
///     x: Vector<f32, S>,
///     y: Vector<f32, S>,
/// }
///
/// impl<'a, S: Space> IntoRange for &'a Points<S> {
///     type Item = (f32, f32);
///     type Range = scramjet::range::Zip<(View<'a, f32, S>, View<'a, f32, S>)>;
///
///     fn into_range(self) -> Self::Range {
///         zip((&self.x, &self.y))
///     }
/// }
///
/// let points = Points { x: Vector::from_slice(&Par, &[1.0])?, y: Vector::from_slice(&Par, &[2.0])? };
/// assert_eq!(to_vec(&Par, &points)?, [(1.0, 2.0)]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a range",
    note = "borrow a vector or a slice",
    note = "on `a..b`, call `into_range()` before an adaptor, as in `(0..=n).into_range().step_by(c)`"
)]
pub trait IntoRange {
    /// What is read or written.
    type Item: Plain;
    /// The range.
    type Range: Range<Item = Self::Item>;

    /// The range, whose adaptors can then be called.
    fn into_range(self) -> Self::Range;
}

#[diagnostic::do_not_recommend]
impl<R: Range> IntoRange for R {
    type Item = R::Item;
    type Range = R;

    fn into_range(self) -> R {
        self
    }
}

/// A range that can be read in the space `S`: a [`View`](crate::View), a computed range, or an adaptor that reads one.
/// It is `Copy`, so a closure can capture it. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Range + Plain))]
pub trait Source<S: Space>: Readable + In<S> + Plain {}
#[cfg(any(not(doc), show_seals))]
impl<S: Space, R: Readable + In<S> + Plain> Source<S> for R {}

/// A range that can be written in the space `S`: a [`ViewMut`](crate::ViewMut), a [`Spare`](crate::Spare), a range that
/// stores nothing, or an adaptor that writes to one. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Range))]
pub trait Sink<S: Space>: Writable + In<S> {}
#[cfg(any(not(doc), show_seals))]
impl<S: Space, R: Writable + In<S>> Sink<S> for R {}

/// A range that can be read and written in the space `S`: a [`ViewMut`](crate::ViewMut), or an adaptor that goes both
/// ways over one. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Sink<S>))]
pub trait InPlace<S: Space>: Readable + Sink<S> {}
#[cfg(any(not(doc), show_seals))]
impl<S: Space, R: Readable + Sink<S>> InPlace<S> for R {}

/// An argument that is read: whatever turns into a [`Source`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input in `{S}` memory",
    note = "borrow a vector or a slice with `&`; use `refs(..)` for items that are not `Copy`",
    note = "an `Iterator` is not a range: write `tabulated(n, f)` for `(0..n).map(f)`",
    note = "on `a..b`, call `into_range()` before an adaptor, as in `(0..=n).into_range().step_by(c)`",
    note = "for the offsets of segments of `c` items, pass `scramjet::chunks(c)`"
)]
pub trait Input<S: Space>: IntoRange<Range: Source<S>> {}
impl<S: Space, R: IntoRange<Range: Source<S>>> Input<S> for R {}

/// An argument that is written: whatever turns into a [`Sink`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not an output in `{S}` memory", note = "borrow with `&mut`")]
pub trait Output<S: Space>: IntoRange<Range: Sink<S>> {}
impl<S: Space, R: IntoRange<Range: Sink<S>>> Output<S> for R {}

/// An argument that is changed in place: whatever turns into an [`InPlace`] range.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be changed in place in `{S}` memory",
    note = "borrow with `&mut`; `map` and `permute` go one way only",
    note = "`_by_key` takes a range of keys; for a key function use the `_on` form, such as `sort_on`"
)]
pub trait InOut<S: Space>: IntoRange<Range: InPlace<S>> {}
impl<S: Space, R: IntoRange<Range: InPlace<S>>> InOut<S> for R {}
