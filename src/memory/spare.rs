//! The unused capacity of a vector, as an output.

use super::span::Span;
use crate::backend::queue::last_call;
use crate::range::sealed::{Access, RawParts, impl_range};
use crate::{Plain, Space};
use scramjet_kernels::range::Memory;
use std::fmt;
use std::marker::PhantomData;

/// The range that [`Vector::spare`](super::Vector::spare) gives.
#[must_use = "ranges are lazy"]
pub struct Spare<'a, T, S: Space> {
    slots: Span<T, S>,
    filled: &'a mut usize,
    written_by: &'a mut u64,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T, S: Space> Spare<'a, T, S> {
    /// # Safety
    /// Nothing else uses the slots for `'a`.
    pub(super) unsafe fn new(slots: Span<T, S>, filled: &'a mut usize, written_by: &'a mut u64) -> Self {
        Self { slots, filled, written_by, borrow: PhantomData }
    }

    fn unused(&self) -> Span<T, S> {
        self.slots.slice(*self.filled..)
    }
}

impl<T, S: Space> fmt::Debug for Spare<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unused().describe("Spare", f)
    }
}

// SAFETY: the slots are borrowed uniquely, and are never read.
impl_range! {
    unsafe impl[T: Plain, S: Space] Spare<'_, T, S> {
        type Item = T;
        type Raw = Memory<T>;
        const GROWS: bool = true;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Memory<T>> {
            range.unused().raw_parts(access)
        }
    }
    impl Writable {
        unsafe fn commit(range: &mut Self, n: usize) {
            *range.filled += n;
            if n > 0 {
                // Under a queue, the job that this thread added last has yet to write them.
                *range.written_by = last_call();
            }
        }
    }
    impl In<S> {}
}
