//! Scratch that is cut from one buffer.

use super::{Error, Result};
use core::alloc::Layout;

/// A buffer that hands out scratch from front to back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arena {
    next: *mut u8,
    left: usize,
}

impl Arena {
    pub const EMPTY: Self = Self::new(core::ptr::null_mut(), 0);

    pub const fn new(first: *mut u8, bytes: usize) -> Self {
        Self { next: first, left: bytes }
    }

    /// The next piece, if there is room for it.
    pub fn take(&mut self, layout: Layout) -> Option<*mut u8> {
        let gap = self.next.addr().wrapping_neg() % layout.align();
        self.left = self.left.checked_sub(gap + layout.size())?;
        let first = self.next.wrapping_add(gap);
        self.next = first.wrapping_add(layout.size());
        Some(first)
    }

    /// The next piece of scratch that a caller has lent. An empty piece takes no room.
    pub fn lend(&mut self, layout: Layout) -> Result<*mut u8> {
        if layout.size() == 0 {
            return Ok(core::ptr::without_provenance_mut(layout.align()));
        }
        self.take(layout).ok_or(Error::ScratchTooSmall { needed: layout.size() + layout.align(), len: self.left })
    }
}
