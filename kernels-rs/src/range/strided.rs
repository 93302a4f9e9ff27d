//! Every n-th item of a range, forwards or backwards.

use super::{Lookup, Raw, Read, Write};
use crate::thread::Footprint;

/// Index `i` is index `first + i * step` of the inner range.
#[derive(Clone, Copy)]
pub struct Strided<R> {
    /// The inner range.
    pub inner: R,
    /// The inner index of item 0.
    pub first: usize,
    /// Never 0. The arithmetic wraps, so `usize::MAX` goes backwards.
    pub step: usize,
}

impl<R> Strided<R> {
    #[inline]
    fn inner_index(&self, i: usize) -> usize {
        self.first.wrapping_add(i.wrapping_mul(self.step))
    }
}

// SAFETY: the items are the inner range's.
unsafe impl<R: Raw> Raw for Strided<R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT.scattered();
}

impl<R: Read> Lookup for Strided<R> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> R::Item {
        // SAFETY: a live index maps to a live one.
        unsafe { self.inner.get(self.inner_index(i)) }
    }
}

impl<W: Write> Write for Strided<W> {
    type Mirror = W::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: W::Item) {
        // SAFETY: distinct live indices map to distinct live ones.
        unsafe { self.inner.write::<CONTENDED>(self.inner_index(i), item) }
    }
}
