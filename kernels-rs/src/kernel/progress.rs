//! How a sort that moves items between the data and scratch fails without losing any.
//!
//! Each stage of such a sort reads one buffer and writes the other. So if a closure misbehaves in a stage, the buffer
//! that it read still holds every item: later stages do nothing, and that buffer is what the caller gets.

use crate::fault::KernelFault;
use crate::range::Address;
use crate::thread::intrinsics;

/// How far a sort has come. It starts as zeros.
#[repr(C)]
pub struct Progress {
    /// The stage that failed, counted from 1.
    failed: u32,
    /// Whether the items end up in scratch. Until the routes are chosen, whether they start there.
    pub(super) in_scratch: u32,
}

/// One stage's handle on the [`Progress`] of its sort.
#[derive(Clone, Copy)]
pub struct SortStage {
    /// The sort's progress.
    pub progress: Address<Progress>,
    /// The call's fault slot.
    pub fault: Address<u32>,
    /// This stage, counted from 1.
    pub number: u32,
}

impl SortStage {
    /// Whether an earlier stage failed. All threads of a stage get the same answer.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn is_cancelled(self) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.failure() }.is_some_and(|failed| failed < self.number)
    }

    /// The number of the stage that failed, if one did.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn failure(self) -> Option<u32> {
        // SAFETY: the word is only used atomically.
        let failed = unsafe { intrinsics::load_u32(&raw const (*self.progress.at(0)).failed) };
        (failed != 0).then_some(failed)
    }

    /// Says where the items will be at the end.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn end_in(self, scratch: bool) {
        // SAFETY: the word is only used atomically.
        unsafe { intrinsics::store_u32(&raw mut (*self.progress.at(0)).in_scratch, u32::from(scratch)) }
    }

    /// Stops the sort at this stage, whose source was scratch or the data.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn fail(self, fault: KernelFault, from_scratch: bool) {
        // SAFETY: the words are only used atomically.
        unsafe {
            intrinsics::store_u32(&raw mut (*self.progress.at(0)).failed, self.number);
            self.end_in(from_scratch);
            intrinsics::store_u32(self.fault.at(0), fault as u32);
        }
    }
}
