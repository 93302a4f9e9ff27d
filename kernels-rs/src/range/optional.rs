//! An output that may be left as it is.

use super::{Memory, Raw, Write};
use crate::thread::Footprint;

/// Writes `Some` items to the inner range and skips `None`.
#[derive(Clone, Copy)]
pub struct Optional<W>(pub W);

impl<W: Raw> Raw for Optional<W> {
    type Item = Option<W::Item>;
    const FOOTPRINT: Footprint = W::FOOTPRINT.scattered().and(Footprint::computed::<Self::Item>());
}

impl<W: Write> Write for Optional<W> {
    type Mirror = Memory<Self::Item>;

    #[inline]
    unsafe fn put(&self, i: usize, item: Self::Item) {
        if let Some(item) = item {
            // SAFETY: the indices are the inner range's.
            unsafe { self.0.put(i, item) }
        }
    }

    #[inline]
    unsafe fn put_contended(&self, i: usize, item: Self::Item) {
        if let Some(item) = item {
            // SAFETY: as in `put`.
            unsafe { self.0.put_contended(i, item) }
        }
    }
}
