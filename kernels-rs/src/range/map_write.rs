//! A function applied to what is written.

use super::{Memory, Raw, Write};
use crate::Plain;
use crate::thread::{Footprint, Items, Share};
use core::marker::PhantomData;

/// A function applied to each `U` on its way to the inner range.
#[derive(Clone, Copy)]
pub struct MapWrite<W, F, U>(W, F, PhantomData<U>);

impl<W: Raw, U: Plain, F: Fn(U) -> W::Item + Plain> MapWrite<W, F, U> {
    /// Writes `f(item)` to `inner`.
    pub fn new(inner: W, f: F) -> Self {
        Self(inner, f, PhantomData)
    }
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<W: Raw, U: Plain, F: Plain> Raw for MapWrite<W, F, U> {
    type Item = U;
    const FOOTPRINT: Footprint = W::FOOTPRINT.and(Footprint::computed::<U>());
    forward_columns!(0);
}

impl<W: Write, U: Plain, F: Fn(U) -> W::Item + Plain> Write for MapWrite<W, F, U> {
    type Mirror = Memory<U>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: U) {
        // SAFETY: the indices are the inner range's.
        unsafe { self.0.write::<CONTENDED>(i, self.1(item)) }
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> U) {
        // The results are kept, so that the function runs once however many columns ask.
        let mut mapped = Items::new();
        // SAFETY: as in `write`; the shape leaves room for every slot, and the slots that are read were filled.
        unsafe {
            for k in share.slots() {
                if share.has(k) {
                    mapped.set(k, self.1(item(k)));
                }
            }
            self.0.store(share, |k| mapped.get(k));
        }
    }
}
