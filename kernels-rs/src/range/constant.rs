//! One value at every index.

use super::{Lookup, Raw};
use crate::Plain;
use crate::thread::Footprint;

/// One value at every index.
#[derive(Clone, Copy)]
pub struct Constant<T>(pub T);

// SAFETY: it has no memory.
unsafe impl<T: Plain> Raw for Constant<T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::computed::<T>();
    const IS_PURE: bool = true;
}

impl<T: Plain> Lookup for Constant<T> {
    #[inline]
    unsafe fn lookup(&self, _: usize) -> T {
        self.0
    }
}
