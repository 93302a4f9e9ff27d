//! The offsets of segments of one size.

use super::{Lookup, Raw};
use crate::thread::Footprint;

/// The multiples of a size, from 0 on. They stop rising at `usize::MAX`.
#[derive(Clone, Copy)]
pub struct Chunks(pub usize);

// SAFETY: it has no memory.
unsafe impl Raw for Chunks {
    type Item = usize;
    const FOOTPRINT: Footprint = Footprint::computed::<usize>();
    const IS_PURE: bool = true;
}

impl Lookup for Chunks {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> usize {
        i.saturating_mul(self.0)
    }
}
