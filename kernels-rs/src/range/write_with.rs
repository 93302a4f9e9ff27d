//! Outputs that store nothing.

use super::{Memory, Raw, Write};
use crate::Plain;
use crate::thread::Footprint;
use core::marker::PhantomData;

/// Hands each index and item to a function.
#[derive(Clone, Copy)]
pub struct WriteWith<F, T>(F, PhantomData<T>);

impl<T: Plain, F: Fn(usize, T) + Plain> WriteWith<F, T> {
    /// Calls `f(i, item)` for each write.
    pub fn new(f: F) -> Self {
        Self(f, PhantomData)
    }
}

// SAFETY: it has no memory.
unsafe impl<T: Plain, F: Plain> Raw for WriteWith<F, T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::computed::<T>();
}

impl<T: Plain, F: Fn(usize, T) + Plain> Write for WriteWith<F, T> {
    type Mirror = Memory<T>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: T) {
        self.0(i, item);
    }
}

/// Drops what is written.
#[derive(Clone, Copy)]
pub struct Discard<T>(pub PhantomData<T>);

// SAFETY: it has no memory.
unsafe impl<T: Plain> Raw for Discard<T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::computed::<T>();
}

impl<T: Plain> Write for Discard<T> {
    type Mirror = Memory<T>;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, _: usize, _: T) {}
}
