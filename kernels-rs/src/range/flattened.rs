//! A range of arrays, as a range of their items.

use super::{Raw, Read};
use crate::Plain;
use crate::thread::{Footprint, Share};
use core::ops::Range;

/// Item `i` is item `i % N` of array `i / N`. A lazy array is computed for each of its items, except in a `fold`.
#[derive(Clone, Copy)]
pub struct Flattened<R>(pub R);

// SAFETY: an array is at least as large as its items, and no columns are visited.
unsafe impl<T: Plain, const N: usize, R: Raw<Item = [T; N]>> Raw for Flattened<R> {
    type Item = T;
    const FOOTPRINT: Footprint = R::FOOTPRINT.indirect().and(Footprint::computed::<T>());
    const IS_NESTED: bool = true;
}

impl<T: Plain, const N: usize, R: Read<Item = [T; N]>> Read for Flattened<R> {
    type Fetched = ();

    #[inline]
    unsafe fn get(&self, i: usize) -> T {
        // SAFETY: a live index lies in a live array, so `N` is not 0.
        let (array, rank) = (unsafe { self.0.get(i / N.max(1)) }, i % N.max(1));
        // An index that is not a constant would move the array out of a GPU's registers.
        array.into_iter().enumerate().reduce(|chosen, next| if next.0 == rank { next } else { chosen }).unwrap().1
    }

    #[inline]
    unsafe fn fetch(&self, _: Share) {}

    #[inline]
    unsafe fn item(&self, (): &(), share: Share, k: usize) -> T {
        // SAFETY: the slot has an item, so its index is live.
        unsafe { self.get(share.index(k)) }
    }

    #[inline]
    unsafe fn fold<A>(&self, indices: Range<usize>, mut so_far: A, mut step: impl FnMut(A, T) -> A) -> A {
        let (first, last) = (indices.start.div_ceil(N.max(1)), indices.end / N.max(1));
        let whole = if first < last { first * N..last * N } else { indices.end..indices.end };
        // SAFETY: the items before the whole arrays, in them and after them are those of `indices`.
        unsafe {
            so_far = (indices.start..whole.start).fold(so_far, |so_far, i| step(so_far, self.get(i)));
            so_far =
                self.0.fold(first..last.max(first), so_far, |so_far, array| array.into_iter().fold(so_far, &mut step));
            (whole.end..indices.end).fold(so_far, |so_far, i| step(so_far, self.get(i)))
        }
    }
}
