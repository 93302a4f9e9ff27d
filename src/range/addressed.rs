//! An output whose items say where they go, for the algorithms' own use.

use super::*;
use scramjet_kernels::thread::Footprint;

/// Writes `(index, item)` to that index of the inner range, as a permutation does. It has no end.
pub(crate) struct Addressed<W>(W);

impl<W: Range> Addressed<W> {
    pub fn new(inner: W) -> Self {
        refuse_gaps!(W);
        Self(inner)
    }
}

// SAFETY: the raw range checks each index against the inner range, and allows for repeats.
impl_range! {
    unsafe impl[W: Range] Addressed<W> {
        type Item = (usize, W::Item);
        type Raw = RawAddressed<W::Raw>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (inner, extent) = W::raw_parts(&range.0, access)?;
            Ok((RawAddressed { inner, len: extent.room() }, Extent::ENDLESS))
        }
    }
    impl Writable where W: Writable {}
    impl<S> In<S> where W: In<S> {}
}

#[derive(Clone, Copy)]
pub(crate) struct RawAddressed<W> {
    inner: W,
    len: usize,
}

// SAFETY: the footprint includes the item and that of the inner range.
unsafe impl<W: raw::Raw> raw::Raw for RawAddressed<W> {
    type Item = (usize, W::Item);
    const FOOTPRINT: Footprint = W::FOOTPRINT.scattered().and(Footprint::computed::<Self::Item>());
}

impl<W: raw::Write> raw::Write for RawAddressed<W> {
    type Mirror = raw::Memory<Self::Item>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, _: usize, (index, item): Self::Item) {
        assert!(index < self.len, "the index of a write is out of bounds: the length is {}", self.len);
        // SAFETY: the index is checked, and every write to the inner range allows for others.
        unsafe { self.inner.write::<true>(index, item) }
    }
}
