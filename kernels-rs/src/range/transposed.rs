//! A matrix that is stored by rows, column after column.

use super::{Lookup, Raw, Read, Write};
use crate::thread::Footprint;

/// Index `column * rows + row` is index `row * columns + column` of the inner range, which has `rows * columns` items.
#[derive(Clone, Copy)]
pub struct Transposed<R> {
    /// The inner range.
    pub inner: R,
    /// Its number of rows.
    pub rows: usize,
    /// The length of each of them.
    pub columns: usize,
}

impl<R> Transposed<R> {
    #[inline]
    fn inner_index(&self, i: usize) -> usize {
        // A range with no rows has no index. Saying so spares the kernel a test for zero that could panic.
        let rows = self.rows.max(1);
        i % rows * self.columns + i / rows
    }
}

// SAFETY: the items are the inner range's.
unsafe impl<R: Raw> Raw for Transposed<R> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = R::FOOTPRINT.scattered();
}

impl<R: Read> Lookup for Transposed<R> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> R::Item {
        // SAFETY: a live index maps to a live one.
        unsafe { self.inner.get(self.inner_index(i)) }
    }
}

impl<W: Write> Write for Transposed<W> {
    type Mirror = W::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: W::Item) {
        // SAFETY: distinct live indices map to distinct live ones.
        unsafe { self.inner.write::<CONTENDED>(self.inner_index(i), item) }
    }
}
