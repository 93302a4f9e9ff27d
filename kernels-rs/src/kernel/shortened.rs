//! Kernels whose length only the device knows.
//!
//! The host sets such a kernel up for the most items that there can be. Each thread then reads the length, and changes
//! its own copy of the parameters to match. Blocks that are left with no work end at once.

use crate::Plain;
use crate::entry::Kernel;
use crate::range::StoredLen;
use crate::thread::intrinsics;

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

/// What gives a kernel its length, and perhaps other ranges `X` with it.
pub trait Refit<X>: Plain {
    /// The length and the ranges, in place of these. The length is no greater.
    ///
    /// # Safety
    /// What it reads is live, and nothing writes that during the launch.
    unsafe fn refit(self, len: usize, ranges: X) -> (usize, X);
}

impl<X> Refit<X> for StoredLen {
    #[inline]
    unsafe fn refit(self, len: usize, ranges: X) -> (usize, X) {
        // SAFETY: the caller's promise.
        (unsafe { self.within(len) }, ranges)
    }
}

/// A closure that makes the length and the ranges anew, from numbers in device memory.
#[derive(Clone, Copy)]
pub struct NewRanges<F>(pub F);

impl<X, F: Fn() -> (usize, X) + Plain> Refit<X> for NewRanges<F> {
    #[inline]
    unsafe fn refit(self, _: usize, _: X) -> (usize, X) {
        self.0()
    }
}

/// A closure that makes the whole kernel anew, and gives the number of blocks that are to run it.
#[derive(Clone, Copy)]
pub struct NewKernel<F>(pub F);

// SAFETY: whoever launches it answers for the conditions of the new kernel.
unsafe impl<K: Kernel, F: Fn() -> (K, usize) + Plain> Shorten<NewKernel<F>> for K {
    #[inline]
    unsafe fn shorten(&mut self, NewKernel(make): NewKernel<F>) -> bool {
        let blocks;
        (*self, blocks) = make();
        (intrinsics::block() as usize) < blocks
    }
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
