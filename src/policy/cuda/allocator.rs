//! The caller's own source of device memory.

use core::alloc::Layout;
use core::ffi::c_void;
use core::ptr::NonNull;
use std::sync::Arc;

/// Device memory for [`Cuda::with_allocator`](crate::Cuda::with_allocator).
///
/// Both methods get the policy's `CUstream`, and are called with the GPU's primary context current.
///
/// # Safety
/// `allocate` gives memory that the policy's GPU can read and write, of the layout's size and alignment. From that
/// point of the stream on, nothing else uses it until the point at which `free` is called.
pub unsafe trait Allocator: Send + Sync {
    /// Memory for work on `stream`, or `None` if there is not enough. The layout is not empty.
    fn allocate(&self, layout: Layout, stream: *mut c_void) -> Option<NonNull<u8>>;

    /// Takes memory back. Under [`no_wait`](crate::Cuda::no_wait), work that is on `stream` may still use it.
    ///
    /// # Safety
    /// `ptr` came from this allocator with this layout, and no later work uses it.
    unsafe fn free(&self, ptr: NonNull<u8>, layout: Layout, stream: *mut c_void);
}

// SAFETY: it passes both calls on to one allocator.
unsafe impl<A: Allocator + ?Sized> Allocator for Arc<A> {
    fn allocate(&self, layout: Layout, stream: *mut c_void) -> Option<NonNull<u8>> {
        A::allocate(self, layout, stream)
    }

    unsafe fn free(&self, ptr: NonNull<u8>, layout: Layout, stream: *mut c_void) {
        // SAFETY: the caller's promise.
        unsafe { A::free(self, ptr, layout, stream) }
    }
}
