//! A thread's items, held in registers.

use super::intrinsics::freeze;
use super::max;
use super::words::Words;
use core::mem::MaybeUninit;

const BYTES: usize = 256;

/// How many items of `size` bytes fit in [`Items`]: at least one.
#[inline]
pub(super) const fn capacity(size: usize) -> usize {
    max(1, BYTES / max(1, size))
}

/// An array whose capacity is set in bytes, since stable Rust cannot size an array by `size_of::<T>()`.
///
/// Where every index is a constant once loops are unrolled, the slots in use become registers and the rest vanish.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Items<T: Copy> {
    first: MaybeUninit<T>,
    bytes: [MaybeUninit<u128>; BYTES / 16],
}

impl<T: Copy> Items<T> {
    /// The number of slots.
    pub const CAPACITY: usize = capacity(size_of::<T>());
    const BY_WORDS: bool = Words::<T>::IS_LARGE && size_of::<T>().is_multiple_of(4);

    /// Slots with nothing in them.
    ///
    /// The bytes are zero. Left unset, a slot that some path skips would keep its value from the last turn of an
    /// enclosing loop, and hold a register all the way round. The same goes for every placeholder in a kernel.
    #[inline]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self { bytes: [MaybeUninit::new(0); BYTES / 16] }
    }

    /// The first slot. It is aligned to at least 16 bytes on x86-64, AArch64 and the device.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        (&raw mut *self).cast()
    }

    /// Fills slot `k`.
    ///
    /// # Safety
    /// `k` is below the capacity.
    #[inline]
    pub unsafe fn set(&mut self, k: usize, item: T) {
        debug_assert!(k < Self::CAPACITY);
        // SAFETY: the slot lies inside the union.
        unsafe {
            let slot = self.as_mut_ptr().add(k);
            if Self::BY_WORDS {
                let words = Words::of(MaybeUninit::new(item));
                (0..Words::<T>::COUNT).for_each(|word| slot.cast::<u32>().add(word).write(words.get(word)));
            } else {
                slot.write(item);
            }
        }
    }

    /// The item in slot `k`.
    ///
    /// # Safety
    /// The slot has been filled.
    #[inline]
    pub unsafe fn get(&self, k: usize) -> T {
        debug_assert!(k < Self::CAPACITY);
        // SAFETY: a filled slot lies inside the union and holds a `T`.
        unsafe {
            let slot = (&raw const *self).cast::<T>().add(k);
            if Self::BY_WORDS {
                let mut words = Words::of(MaybeUninit::uninit());
                (0..Words::<T>::COUNT)
                    .for_each(|word| words.set(word, freeze(slot.cast::<MaybeUninit<u32>>().add(word).read())));
                words.value().assume_init()
            } else {
                slot.read()
            }
        }
    }
}
