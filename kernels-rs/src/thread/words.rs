//! Any value as 32-bit words, which is how it moves between lanes and between blocks.

use super::intrinsics::freeze;
use core::mem::MaybeUninit;

/// The bytes of a `T`, rounded up to whole words. They need not be a valid `T`.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Words<T: Copy> {
    value: MaybeUninit<T>,
    word: [MaybeUninit<u32>; 0],
}

impl<T: Copy> Words<T> {
    /// The number of words.
    pub const COUNT: usize = size_of::<T>().div_ceil(4);

    /// Whether a `T` stays in registers only if it is moved word by word. A huge one is in local memory anyway.
    pub const IS_LARGE: bool = size_of::<T>() > 16 && size_of::<T>() <= 128;

    /// Whether a thread has the registers for a `T` and some work on it.
    pub const FITS_REGISTERS: bool = size_of::<T>() <= 512;

    /// The words of a value.
    #[inline]
    pub fn of(value: MaybeUninit<T>) -> Self {
        Self { value }
    }

    /// The value that the words make up.
    #[inline]
    pub fn value(self) -> MaybeUninit<T> {
        // SAFETY: any bytes are a valid `MaybeUninit`.
        unsafe { self.value }
    }

    /// Word `k`. Padding reads as arbitrary bits.
    #[inline]
    pub fn get(&self, k: usize) -> u32 {
        assert!(k < Self::COUNT);
        // SAFETY: the union is aligned to a word and at least `COUNT` words long.
        freeze(unsafe { (&raw const *self).cast::<MaybeUninit<u32>>().add(k).read() })
    }

    /// Replaces word `k`.
    #[inline]
    pub fn set(&mut self, k: usize, word: u32) {
        assert!(k < Self::COUNT);
        // SAFETY: as in `get`.
        unsafe { (&raw mut *self).cast::<u32>().add(k).write(word) }
    }
}

/// A copy of an item. One of 8 aligned bytes is read in one load, even if a part of it is needed only later.
#[inline]
pub fn read_whole<T: Copy>(item: &T) -> T {
    let word = core::ptr::from_ref(item).cast::<MaybeUninit<u64>>();
    if size_of::<T>() != size_of::<u64>() {
        return *item;
    }
    // SAFETY: the word has the bytes of the item. With a plain read in both branches, LLVM would make one of them.
    unsafe { if word.is_aligned() { core::mem::transmute_copy(&word.read()) } else { core::ptr::read_volatile(item) } }
}
