//! Sharing values in a kernel whose threads stop one by one when they panic.

use super::Shared;
use crate::thread::{self, intrinsics};

/// Runs `work`, and tells whether every thread of the block got through it. It includes a barrier.
///
/// A thread that has stopped cannot say so, but if some have and some have not, one of the living is next to one of them.
///
/// # Safety
/// The whole block calls it, before any user code. `marks` has a byte for each thread, and is not in use.
#[inline]
pub unsafe fn all_survive(marks: Shared<u8>, work: impl FnOnce()) -> bool {
    // SAFETY: each thread writes its own mark, and the barrier orders that before its neighbour's read.
    unsafe {
        marks.set(thread::index(), 0);
        work();
        marks.set(thread::index(), 1);
        intrinsics::barrier();
        !intrinsics::barrier_any(marks.get((thread::index() + 1) % marks.len()) == 0)
    }
}
