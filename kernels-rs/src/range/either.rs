//! One of two ranges, chosen at run time.

use super::{Column, Raw, Read};
use crate::thread::{Footprint, Share};
use core::mem::MaybeUninit;
use core::ops::Range;

/// Two ways to the same kind of item, in one kernel.
#[derive(Clone, Copy)]
pub enum Either<A, B> {
    /// The one.
    First(A),
    /// The other.
    Second(B),
}

// SAFETY: the footprint includes those of both ranges.
unsafe impl<A: Raw, B: Raw<Item = A::Item>> Raw for Either<A, B> {
    type Item = A::Item;
    const FOOTPRINT: Footprint = A::FOOTPRINT.then(B::FOOTPRINT);
    const IS_NESTED: bool = A::IS_NESTED || B::IS_NESTED;

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        match self {
            Self::First(range) => range.columns(i, visit),
            Self::Second(range) => range.columns(i, visit),
        }
    }
}

impl<A: Read, B: Read<Item = A::Item>> Read for Either<A, B> {
    /// That of the chosen range is filled.
    type Fetched = (MaybeUninit<A::Fetched>, MaybeUninit<B::Fetched>);

    #[inline]
    unsafe fn get(&self, i: usize) -> A::Item {
        // SAFETY: the indices are the chosen range's.
        unsafe {
            match self {
                Self::First(range) => range.get(i),
                Self::Second(range) => range.get(i),
            }
        }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Self::Fetched {
        // SAFETY: as in `get`.
        unsafe {
            match self {
                Self::First(range) => (MaybeUninit::new(range.fetch(share)), MaybeUninit::zeroed()),
                Self::Second(range) => (MaybeUninit::zeroed(), MaybeUninit::new(range.fetch(share))),
            }
        }
    }

    #[inline]
    unsafe fn item(&self, fetched: &Self::Fetched, share: Share, k: usize) -> A::Item {
        // SAFETY: as in `get`, and `fetch` made the same choice.
        unsafe {
            match self {
                Self::First(range) => range.item(fetched.0.assume_init_ref(), share, k),
                Self::Second(range) => range.item(fetched.1.assume_init_ref(), share, k),
            }
        }
    }

    #[inline]
    unsafe fn fold<S>(&self, indices: Range<usize>, init: S, step: impl FnMut(S, A::Item) -> S) -> S {
        // SAFETY: as in `get`.
        unsafe {
            match self {
                Self::First(range) => range.fold(indices, init, step),
                Self::Second(range) => range.fold(indices, init, step),
            }
        }
    }
}
