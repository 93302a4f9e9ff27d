//! An output that may be left as it is.

use super::{Memory, Raw, Write};
use crate::thread::Footprint;

/// Writes `Some` items to the inner range and skips `None`.
#[derive(Clone, Copy)]
pub struct Optional<W>(pub W);

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<W: Raw> Raw for Optional<W> {
    type Item = Option<W::Item>;
    const FOOTPRINT: Footprint = W::FOOTPRINT.scattered().and(Footprint::computed::<Self::Item>());
}

impl<W: Write> Write for Optional<W> {
    type Mirror = Memory<Self::Item>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: Self::Item) {
        if let Some(item) = item {
            // SAFETY: the indices are the inner range's.
            unsafe { self.0.write::<CONTENDED>(i, item) }
        }
    }
}
