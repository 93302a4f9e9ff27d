//! Kernels whose length only the device knows.
//!
//! The host sets such a kernel up for the most items that there can be. Each thread then reads the length, and changes
//! its own copy of the parameters to match. Blocks that are left with no work end at once.

use crate::Plain;
use crate::entry::Kernel;

/// A kernel that can be cut down to a length `L`, which is in device memory.
///
/// # Safety
/// If the kernel's conditions held, they hold for the shorter length in the blocks that go on.
pub unsafe trait Shorten<L>: Kernel {
    /// Makes this the kernel for that length, unless that is longer. Gives whether this block is to run it.
    ///
    /// # Safety
    /// The length is live, and nothing writes it during the launch. Scratch and grid suit every shorter length.
    unsafe fn shorten(&mut self, len: L) -> bool;
}

/// A kernel, and the length to which it is cut down.
#[derive(Clone, Copy)]
pub struct Shortened<K, L>(pub K, pub L);

// SAFETY: it runs the kernel in the same grid, and whole blocks leave.
unsafe impl<K: Shorten<L>, L: Plain> Kernel for Shortened<K, L> {
    const THREADS: usize = K::THREADS;
    const RESIDENT_BLOCKS: usize = K::RESIDENT_BLOCKS;
    const SHARED_BYTES: usize = K::SHARED_BYTES;

    #[inline]
    unsafe fn run(&self) {
        let mut kernel = self.0;
        // SAFETY: the caller's promise.
        unsafe {
            if kernel.shorten(self.1) {
                kernel.run();
            }
        }
    }
}
