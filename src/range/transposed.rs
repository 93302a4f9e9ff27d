//! A matrix that is stored by rows, column after column.

use super::*;

/// The range that [`Range::transposed`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Transposed<R> {
    pub(super) inner: R,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

// SAFETY: the indices are the inner range's, in another order.
impl_range! {
    unsafe impl[R: Range] Transposed<R> {
        type Item = R::Item;
        type Raw = raw::Transposed<R::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let ((inner, extent), rows, columns) = (R::raw_parts(&range.inner, access)?, range.rows, range.columns);
            let cells = Extent::of(rows.checked_mul(columns).ok_or(RangeError::TooLong)?);
            Ok((raw::Transposed { inner, rows, columns }, extent.paired(cells)?))
        }
    }
    impl Readable where R: Readable {}
    impl Writable where R: Writable {
        const VERBATIM: bool = R::VERBATIM;
    }
    impl<S> In<S> where R: In<S> {}
}
