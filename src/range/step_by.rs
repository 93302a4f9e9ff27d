//! Every n-th item of a range.

use super::*;

/// The range that [`Range::step_by`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct StepBy<R> {
    pub(super) inner: R,
    pub(super) step: usize,
}

// SAFETY: the last step ends inside the inner range, and a step is not 0.
impl_range! {
    unsafe impl[R: Range] StepBy<R> {
        type Item = R::Item;
        type Raw = raw::Strided<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = R::raw_parts(&range.inner, access)?;
            Ok((raw::Strided { inner, first: 0, step: range.step }, extent.step_by(range.step)?))
        }
    }
    impl Readable where R: Readable {}
    impl Writable where R: Writable {
        const VERBATIM: bool = R::VERBATIM;
    }
    impl<S> In<S> where R: In<S> {}
}
