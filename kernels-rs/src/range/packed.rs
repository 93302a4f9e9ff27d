//! Scratch in which the columns of an item lie together, and move as one word.

use super::{Columns, Memory, Raw, Read, Write};
use crate::Plain;
use crate::thread::{Footprint, Share};
use core::alloc::Layout;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute_copy};

/// Memory for items `T`, each stored as a `Word` of the same size.
///
/// A scattered write of a pair is then one access and not two, and neighbours make a run that is twice as long.
#[derive(Clone, Copy)]
pub struct Packed<T, Word: Copy>(Memory<MaybeUninit<Word>>, PhantomData<T>);

// SAFETY: a word is as large as an item.
unsafe impl<T: Plain, Word: Plain> Raw for Packed<T, Word> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::column::<Word>();
    forward_columns!(0);
}

impl<T: Plain, Word: Plain> Read for Packed<T, Word> {
    forward_fetch!(0: Memory<MaybeUninit<Word>>);

    #[inline]
    unsafe fn get(&self, i: usize) -> T {
        // SAFETY: `i` is live, so an item was written there.
        unsafe { transmute_copy(&self.0.get(i)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &Self::Fetched, share: Share, k: usize) -> T {
        // SAFETY: as in `get`.
        unsafe { transmute_copy(&self.0.item(fetched, share, k)) }
    }
}

impl<T: Plain, Word: Plain> Write for Packed<T, Word> {
    type Mirror = Self;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: T) {
        // SAFETY: `allocate` found the sizes equal, and the word may hold any bytes.
        unsafe { self.0.write::<CONTENDED>(i, transmute_copy(&item)) }
    }
}

impl<T: Plain, Word: Plain> Columns for Packed<T, Word> {
    fn allocate<E>(len: usize, allocate: &mut impl FnMut(Layout, usize) -> Result<*mut u8, E>) -> Result<Self, E> {
        assert_eq!(size_of::<T>(), size_of::<Word>());
        Memory::allocate(len, allocate).map(|words| Self(words, PhantomData))
    }
}
