//! Arrays in shared memory, laid out at compile time.

use crate::thread::{intrinsics, max};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

/// The alignment of the block's shared memory. Items that need more are moved unaligned.
const BASE_ALIGN: usize = 128;

/// Lays out a block's shared memory, one array after another. A type that holds several arrays keeps it, for its size.
#[derive(Clone, Copy)]
pub struct SharedLayout {
    /// The size of the arrays so far.
    pub bytes: usize,
}

impl SharedLayout {
    /// No arrays yet.
    #[inline]
    pub const fn empty() -> Self {
        Self { bytes: 0 }
    }

    /// Adds an array of `len` items.
    pub const fn array<T>(&mut self, len: usize) -> Shared<T> {
        let offset = self.bytes.next_multiple_of(max(16, align_of::<T>()));
        self.bytes = offset + len * size_of::<T>();
        Shared { offset, len, item: PhantomData }
    }
}

/// An array of `T` in the block's shared memory.
///
/// Access is sound if the index is below the length, the kernel asked for all the bytes of its layout, and a
/// barrier lies between any write and another thread's use of the same slot.
#[derive(Clone, Copy)]
pub struct Shared<T> {
    offset: usize,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Copy> Shared<T> {
    /// `len` items, for a kernel that keeps nothing else in shared memory.
    pub const fn alone(len: usize) -> Self {
        SharedLayout::empty().array(len)
    }

    /// The first byte after the array.
    pub const fn end(self) -> usize {
        self.offset + self.len * size_of::<T>()
    }

    /// The number of slots.
    #[allow(clippy::len_without_is_empty)]
    pub const fn len(self) -> usize {
        self.len
    }

    /// The first or the second half of the slots.
    #[inline]
    pub fn half(self, second: bool) -> Self {
        let len = self.len / 2;
        Self { offset: self.offset + usize::from(second) * len * size_of::<T>(), len, ..self }
    }

    /// The address of slot `i`.
    #[inline]
    pub fn slot(self, i: usize) -> *mut T {
        debug_assert!(i < self.len);
        intrinsics::shared().wrapping_add(self.offset).cast::<T>().wrapping_add(i)
    }

    /// Whatever slot `i` holds.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub unsafe fn read(self, i: usize) -> MaybeUninit<T> {
        let slot = self.slot(i).cast::<MaybeUninit<T>>();
        // SAFETY: the caller's promise.
        unsafe { if align_of::<T>() <= BASE_ALIGN { slot.read() } else { slot.read_unaligned() } }
    }

    /// Replaces whatever slot `i` holds.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub unsafe fn write(self, i: usize, value: MaybeUninit<T>) {
        let slot = self.slot(i).cast::<MaybeUninit<T>>();
        // SAFETY: the caller's promise.
        unsafe { if align_of::<T>() <= BASE_ALIGN { slot.write(value) } else { slot.write_unaligned(value) } }
    }

    /// The item in slot `i`.
    ///
    /// # Safety
    /// See the type; the slot holds an item.
    #[inline]
    pub unsafe fn get(self, i: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.read(i).assume_init() }
    }

    /// Puts an item in slot `i`.
    ///
    /// # Safety
    /// See the type.
    #[inline]
    pub unsafe fn set(self, i: usize, item: T) {
        // SAFETY: the caller's promise.
        unsafe { self.write(i, MaybeUninit::new(item)) }
    }
}
