//! Sorted items in shared memory, for binary search.

use super::Shared;
use crate::thread::LANES;

/// An array that skips a slot after every 32, so that probes a power of two apart use different banks.
///
/// Access is sound under the conditions of [`Shared`].
#[derive(Clone, Copy)]
pub struct Table<T>(Shared<T>);

impl<T: Copy> Table<T> {
    /// Room for `len` items, for a kernel that keeps nothing else in shared memory.
    pub const fn alone(len: usize) -> Self {
        Self(Shared::alone(len + len / LANES))
    }

    /// The first byte after it.
    pub const fn end(self) -> usize {
        self.0.end()
    }

    /// Item `i`.
    ///
    /// # Safety
    /// See the type; it has been set.
    #[inline]
    pub unsafe fn get(self, i: u32) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.get(padded(i)) }
    }

    /// Sets item `i`.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub unsafe fn set(self, i: u32, item: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.set(padded(i), item) }
    }
}

#[inline]
fn padded(i: u32) -> usize {
    i.wrapping_add(i / LANES as u32) as usize
}
