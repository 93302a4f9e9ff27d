//! The memory behind a vector.

use crate::Result;
use crate::base::Place;
use crate::driver::Stream;
use core::alloc::Layout;
use core::ptr::NonNull;

/// The memory behind a `Vector`, which keeps it alive. All work is ordered on the stream of the policy it came from.
pub trait Storage: Send + Sync {
    /// Where the memory is.
    fn place(&self) -> Place;

    /// The stream, if the memory is a GPU's.
    fn stream(&self) -> Option<&Stream> {
        None
    }

    /// Memory that is not initialised. `layout` is not empty.
    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>>;

    /// Gives memory back. It never panics.
    ///
    /// # Safety
    /// `first` came from [`allocate`](Self::allocate) with this layout, and is not used again.
    unsafe fn free(&self, first: NonNull<u8>, layout: Layout);

    /// Copies bytes from the host, and has finished on return. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    unsafe fn upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }

    /// Copies bytes to the host, and has finished on return. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }

    /// Copies bytes within this place, and has finished on return. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`, and do not overlap.
    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from_nonoverlapping(from, bytes) };
        Ok(())
    }
}
