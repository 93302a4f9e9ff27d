//! Memory that shows misuse: it starts as nonsense, and has a guard zone at each end.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

/// Every byte of fresh memory.
pub const POISON: u8 = 0xA5;

/// Not [`POISON`], so that copying fresh memory over a guard zone shows too.
const GUARD: [u8; 256] = [0xC3; 256];

/// An allocation, aligned to at least 256 bytes as on a GPU.
pub struct Guarded {
    whole: NonNull<u8>,
    layout: Layout,
    bytes: usize,
}

// SAFETY: it owns its allocation, and hands out only raw pointers.
unsafe impl Send for Guarded {}

impl Guarded {
    /// Poisoned memory, or `None` if there is not enough.
    pub fn new(layout: Layout) -> Option<Self> {
        let (bytes, front) = (layout.size(), layout.align().max(GUARD.len()));
        let layout = Layout::from_size_align(bytes.checked_add(front + GUARD.len())?, front).ok()?;
        // SAFETY: the guard zones make the layout non-empty.
        let mut memory = Self { whole: NonNull::new(unsafe { alloc::alloc(layout) })?, layout, bytes };
        // SAFETY: the bytes lie inside the allocation.
        unsafe { memory.bytes().cast::<u8>().write_bytes(POISON, bytes) };
        memory.mend();
        Some(memory)
    }

    /// The bytes between the guard zones.
    pub fn bytes(&self) -> NonNull<[u8]> {
        // SAFETY: the front zone, which is as long as the alignment, lies inside the allocation.
        NonNull::slice_from_raw_parts(unsafe { self.whole.add(self.layout.align()) }, self.bytes)
    }

    /// Whether a guard zone has been written since the last time that this was asked.
    pub fn take_damage(&mut self) -> bool {
        // SAFETY: the zones lie inside the allocation, and are initialised.
        let damaged = self.zones().into_iter().any(|zone| unsafe { *zone != GUARD });
        if damaged {
            self.mend();
        }
        damaged
    }

    fn mend(&mut self) {
        for zone in self.zones() {
            // SAFETY: the zones lie inside the allocation.
            unsafe { ptr::write(zone, GUARD) }
        }
    }

    fn zones(&self) -> [*mut [u8; GUARD.len()]; 2] {
        let first = self.bytes().cast::<u8>().as_ptr();
        [first.wrapping_sub(GUARD.len()).cast(), first.wrapping_add(self.bytes).cast()]
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.whole.as_ptr(), self.layout) }
    }
}
