//! The numbers that can be updated atomically.

use crate::{Ordered, op};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicIsize, AtomicU32, AtomicU64, AtomicUsize};

/// An integer or a float of 32 or 64 bits: an item of an [`AtomicView`](super::AtomicView). This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Ordered))]
pub trait Atomic: Operations {}

/// The workings of [`Atomic`]. Every operation is relaxed, and all but `load` give the old value.
pub(crate) trait Operations: Ordered {
    /// The atomic type of the same size.
    type Cell;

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

    #[inline]
    fn update(cell: &Self::Cell, f: impl Fn(Self) -> Self) -> Self {
        let mut old = Self::load(cell);
        while let Err(found) = Self::compare_exchange(cell, old, f(old)) {
            old = found;
        }
        old
    }
}

/// Operations that the cell has itself, with the conversions to and from what it holds.
macro_rules! native {
    ($to:expr, $from:expr; $($name:ident)*) => {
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

macro_rules! floats {
    ($($T:ty: $Cell:ty),*) => {$(
        impl Atomic for $T {}
        impl Operations for $T {
            type Cell = $Cell;
            native!(Self::to_bits, Self::from_bits; swap fetch_and fetch_or fetch_xor);
            by_update!(fetch_add: op::plus, fetch_sub: op::minus, fetch_min: op::min, fetch_max: op::max);
        }
    )*};
}
floats!(f32: AtomicU32, f64: AtomicU64);
