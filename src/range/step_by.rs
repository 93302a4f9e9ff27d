//! Every n-th item of a range.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};

/// The range that [`Range::step_by`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct StepBy<R> {
    pub(super) inner: R,
    pub(super) step: usize,
}

impl<R: Range> Range for StepBy<R> {
    type Item = R::Item;
}

impl<R: Range> ToRaw for StepBy<R> {
    type Raw = raw::Strided<R::Raw>;
    const GROWS: bool = false;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (inner, extent) = R::raw_parts(&range.inner, access)?;
        Ok((raw::Strided { inner, first: 0, step: range.step }, extent.step_by(range.step)?))
    }
}

impl<R: Readable> Readable for StepBy<R> {}

impl<R: Writable> Writable for StepBy<R> {
    const VERBATIM: bool = R::VERBATIM;
}

impl<S, R: In<S>> In<S> for StepBy<R> {}
