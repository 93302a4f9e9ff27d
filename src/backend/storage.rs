//! The memory behind a vector.

use super::queue::Queue;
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

    /// The queue whose work alone may touch the memory, if there is one.
    fn queue(&self) -> Option<&Queue> {
        None
    }

    /// Where the memory is, if its queue is left aside.
    fn machine(&self) -> Place {
        self.queue().map_or_else(|| self.place(), Queue::machine)
    }

    /// Whether memory may be freed while work on the stream still uses it.
    fn frees_in_order(&self) -> bool {
        false
    }

    /// Waits for all work so far, and reports a failure that no call has.
    fn finish(&self) -> Result<()> {
        self.queue().map_or(Ok(()), Queue::wait)
    }

    /// Memory that is not initialised. `layout` is not empty.
    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>>;

    /// Gives memory back. It never panics.
    ///
    /// # Safety
    /// `first` came from [`allocate`](Self::allocate) with this layout, and is not used again.
    unsafe fn free(&self, first: NonNull<u8>, layout: Layout);

    /// Copies bytes from the host, which may change its own on return. The default is for host memory.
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

    /// As [`download`](Self::download), of any number of bytes that were found to be in `place`. A queue refuses if it
    /// has been reset since, and reports a failure even if there are none.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    unsafe fn download_from(&self, place: Place, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match self.queue() {
                Some(queue) => queue.read(Some(place), to, from, bytes),
                None if bytes > 0 => self.download(to, from, bytes),
                None => Ok(()),
            }
        }
    }

    /// Copies bytes within this place, before any later work there. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`, and do not overlap.
    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from_nonoverlapping(from, bytes) };
        Ok(())
    }
}
