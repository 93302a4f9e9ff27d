//! Scratch that is cut from one buffer.

use super::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::range::Address;

/// A buffer that hands out scratch from front to back.
#[derive(Clone, Copy)]
pub struct Arena {
    first: Address<u8>,
    len: usize,
    taken: usize,
}

impl core::fmt::Debug for Arena {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(f, "{} bytes", self.len)
    }
}

impl Arena {
    pub fn new(first: *mut u8, len: usize) -> Self {
        Self { first: Address::new(first), len, taken: 0 }
    }

    /// One that has lent all of its bytes.
    pub fn used_up(first: *mut u8, len: usize) -> Self {
        Self { taken: len, ..Self::new(first, len) }
    }

    /// Takes back all pieces, and gives the bytes in which they lay.
    pub fn take_back(&mut self) -> (*mut u8, usize) {
        (self.first.at(0), core::mem::take(&mut self.taken))
    }

    /// The bytes after the last piece.
    pub fn left(&self) -> usize {
        self.len - self.taken
    }

    /// The next piece. An empty piece takes no room.
    pub fn lend(&mut self, layout: Layout) -> Result<*mut u8> {
        if layout.size() == 0 {
            return Ok(core::ptr::without_provenance_mut(layout.align()));
        }
        let start = self.taken + self.first.at(self.taken).addr().wrapping_neg() % layout.align();
        if start.saturating_add(layout.size()) > self.len {
            let needed = start.saturating_add(layout.size()).saturating_add(layout.align());
            return Err(Error::ScratchTooSmall { needed, len: self.len });
        }
        self.taken = start + layout.size();
        Ok(self.first.at(start))
    }
}
