//! Scratch in which the columns of an item lie together, and move as one word.

use super::{Column, Columns, Memory, Raw, Read, Write};
use crate::Plain;
use crate::thread::{Footprint, Items, Share};
use core::alloc::Layout;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, transmute_copy};

/// Memory for items `T`, each stored as a `Word` of the same size.
///
/// A scattered write of a pair is then one access and not two, and neighbours make a run that is twice as long.
#[derive(Clone, Copy)]
pub struct Packed<T, Word: Copy>(Memory<MaybeUninit<Word>>, PhantomData<T>);

impl<T: Plain, Word: Plain> Packed<T, Word> {
    #[inline]
    fn word(item: T) -> MaybeUninit<Word> {
        // SAFETY: `allocate` found the sizes equal, and the word may hold any bytes.
        unsafe { transmute_copy(&item) }
    }
}

impl<T: Plain, Word: Plain> Raw for Packed<T, Word> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::column::<Word>();

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        self.0.columns(i, visit);
    }
}

impl<T: Plain, Word: Plain> Read for Packed<T, Word> {
    type Fetched = Items<MaybeUninit<Word>>;

    #[inline]
    unsafe fn get(&self, i: usize) -> T {
        // SAFETY: `i` is live, so an item was written there.
        unsafe { transmute_copy(&self.0.get(i)) }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: the caller's promise.
        unsafe { self.0.fetch(share) }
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
    unsafe fn put(&self, i: usize, item: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.put(i, Self::word(item)) }
    }

    #[inline]
    unsafe fn put_contended(&self, i: usize, item: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.put_contended(i, Self::word(item)) }
    }
}

impl<T: Plain, Word: Plain> Columns for Packed<T, Word> {
    fn allocate<E>(len: usize, allocate: &mut impl FnMut(Layout, usize) -> Result<*mut u8, E>) -> Result<Self, E> {
        assert_eq!(size_of::<T>(), size_of::<Word>());
        Memory::allocate(len, allocate).map(|words| Self(words, PhantomData))
    }
}
