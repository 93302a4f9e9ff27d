//! Consecutive integers.

use super::{Lookup, Raw};
use crate::integer::Integer;
use crate::thread::Footprint;

/// The integers from a first one on. They wrap.
#[derive(Clone, Copy)]
pub struct Counting<T>(pub T);

// SAFETY: it has no memory.
unsafe impl<T: Integer> Raw for Counting<T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::computed::<T>();
    const IS_PURE: bool = true;
}

impl<T: Integer> Lookup for Counting<T> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> T {
        T::advanced(self.0, i)
    }
}
