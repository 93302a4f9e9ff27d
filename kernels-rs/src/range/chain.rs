//! One range after another.

use super::{Lookup, Raw, Read, Write};
use crate::thread::Footprint;

/// The first `split` items of `front`, and then `back`.
#[derive(Clone, Copy)]
pub struct Chain<A, B> {
    /// The first range.
    pub front: A,
    /// The second range.
    pub back: B,
    /// The length of `front`.
    pub split: usize,
}

// SAFETY: the footprint includes the item and those of the inner ranges.
unsafe impl<A: Raw, B: Raw<Item = A::Item>> Raw for Chain<A, B> {
    type Item = A::Item;
    const FOOTPRINT: Footprint = A::FOOTPRINT.then(B::FOOTPRINT).scattered();
}

impl<A: Read, B: Read<Item = A::Item>> Lookup for Chain<A, B> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> A::Item {
        // SAFETY: a live index is live on its own side of the split.
        unsafe { if i < self.split { self.front.get(i) } else { self.back.get(i - self.split) } }
    }
}

impl<A: Write, B: Write<Item = A::Item>> Write for Chain<A, B> {
    type Mirror = A::Mirror;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: A::Item) {
        // SAFETY: as in `lookup`.
        unsafe {
            if i < self.split {
                self.front.write::<CONTENDED>(i, item)
            } else {
                self.back.write::<CONTENDED>(i - self.split, item)
            }
        }
    }
}
