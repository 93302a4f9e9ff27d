//! The numbers that can be updated atomically.

use crate::{Ordered, op};
use scramjet_kernels::thread::intrinsics;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicIsize, AtomicU32, AtomicU64, AtomicUsize};

/// An integer or a float of 32 or 64 bits: an item of an [`AtomicView`](super::AtomicView). This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Ordered))]
pub trait Atomic: Operations {}

/// The workings of [`Atomic`]. Every operation is relaxed, and all but `load` give the old value.
pub(crate) trait Operations: Ordered {
    /// The atomic type of the same size.
    type Cell;

    fn has_bits_of(self, other: Self) -> bool;
    fn load(cell: &Self::Cell) -> Self;
    fn store(cell: &Self::Cell, value: Self);
    fn swap(cell: &Self::Cell, value: Self) -> Self;
    fn compare_exchange(cell: &Self::Cell, current: Self, new: Self) -> Result<Self, Self>;
    fn fetch_add(cell: &Self::Cell, value: Self) -> Self;
    fn fetch_sub(cell: &Self::Cell, value: Self) -> Self;
    fn fetch_min(cell: &Self::Cell, value: Self) -> Self;
    fn fetch_max(cell: &Self::Cell, value: Self) -> Self;
    fn fetch_and(cell: &Self::Cell, bits: Self) -> Self;
    fn fetch_or(cell: &Self::Cell, bits: Self) -> Self;
    fn fetch_xor(cell: &Self::Cell, bits: Self) -> Self;

    /// As `fetch_add`, for a cell that may be in shared memory.
    #[inline]
    fn fetch_add_anywhere(cell: &Self::Cell, value: Self) -> Self {
        Self::fetch_add(cell, value)
    }

    /// It writes only what differs, so threads that change nothing do not make each other try again.
    #[inline]
    fn update(cell: &Self::Cell, f: impl Fn(Self) -> Self) -> Self {
        let mut old = Self::load(cell);
        while let new = f(old)
            && !new.has_bits_of(old)
            && let Err(found) = Self::compare_exchange(cell, old, new)
        {
            old = found;
        }
        old
    }
}

/// Operations that the cell has itself, with the conversions to and from what it holds.
macro_rules! native {
    ($to:expr, $from:expr; $($name:ident)*) => {
        #[inline]
        fn has_bits_of(self, other: Self) -> bool {
            $to(self) == $to(other)
        }
        #[inline]
        fn load(cell: &Self::Cell) -> Self {
            $from(cell.load(Relaxed))
        }
        #[inline]
        fn store(cell: &Self::Cell, value: Self) {
            cell.store($to(value), Relaxed);
        }
        #[inline]
        fn compare_exchange(cell: &Self::Cell, current: Self, new: Self) -> Result<Self, Self> {
            cell.compare_exchange($to(current), $to(new), Relaxed, Relaxed).map($from).map_err($from)
        }
        $(#[inline]
        fn $name(cell: &Self::Cell, value: Self) -> Self {
            $from(cell.$name($to(value), Relaxed))
        })*
    };
}

/// Operations that are a loop of `compare_exchange`.
macro_rules! by_update {
    ($($name:ident: $op:path),*) => {$(
        #[inline]
        fn $name(cell: &Self::Cell, value: Self) -> Self {
            Self::update(cell, |old| $op(old, value))
        }
    )*};
}

macro_rules! integers {
    ($($T:ty: $Cell:ty),*) => {$(
        impl Atomic for $T {}
        impl Operations for $T {
            type Cell = $Cell;
            native!(Self::from, Self::from; swap fetch_add fetch_sub fetch_min fetch_max fetch_and fetch_or fetch_xor);
        }
    )*};
}
integers!(u32: AtomicU32, i32: AtomicI32, u64: AtomicU64, i64: AtomicI64, usize: AtomicUsize, isize: AtomicIsize);

/// The least term for which it cannot matter that a GPU's atomic addition takes subnormal numbers for zero.
///
/// A subnormal number is less than half of the gap from such a term to either of its neighbours, so it would be rounded
/// away. And whatever nearly cancels the term is, like it, a multiple of a normal number, so the sum is not subnormal.
const LEAST_NATIVE_TERM: f32 = f32::MIN_POSITIVE * (2 << f32::MANTISSA_DIGITS) as f32;

#[inline]
fn add_f32(cell: &AtomicU32, value: f32) -> f32 {
    if value.abs() < LEAST_NATIVE_TERM {
        return <f32 as Operations>::update(cell, |old| old + value);
    }
    // SAFETY: the cell is aligned, and only used atomically.
    unsafe { intrinsics::add_f32(cell.as_ptr().cast(), value) }
}

#[inline]
fn add_f64(cell: &AtomicU64, value: f64) -> f64 {
    // SAFETY: the cell is aligned, and only used atomically.
    unsafe { intrinsics::add_f64(cell.as_ptr().cast(), value) }
}

macro_rules! floats {
    ($($T:ty: $Cell:ty, $add:path);*) => {$(
        impl Atomic for $T {}
        impl Operations for $T {
            type Cell = $Cell;
            native!(Self::to_bits, Self::from_bits; swap fetch_and fetch_or fetch_xor);
            by_update!(fetch_add_anywhere: op::plus, fetch_min: op::min, fetch_max: op::max);

            #[inline]
            fn fetch_add(cell: &Self::Cell, value: Self) -> Self {
                $add(cell, value)
            }
            #[inline]
            fn fetch_sub(cell: &Self::Cell, value: Self) -> Self {
                $add(cell, -value)
            }
        }
    )*};
}
floats!(f32: AtomicU32, add_f32; f64: AtomicU64, add_f64);
