//! Calls that behave as those of an array library do, for the Python package. This is not part of the API.
//!
//! A guest puts its work on the library's stream and takes the library's memory. It waits only for a value, and until
//! then a graph can capture it. It lasts for one call, since the stream may end with that, and so it leaves its
//! mailbox with a host.

use super::client::{Client, Waits};
use super::{Allocator, Cuda};
use crate::driver::Stream;
use core::ffi::c_void;
use std::sync::{Arc, Weak};

impl Cuda {
    /// A guest on `stream`. If that is this policy's own, it keeps small scratch between calls, and cannot be captured.
    ///
    /// # Safety
    /// This policy is never dropped, and only its guests use it. The stream is in the primary context, and outlives the
    /// guest and its vectors. Memory that a call borrows is freed only in the order of the stream. No call panics on
    /// the device, and none that gives no value faults.
    #[doc(hidden)]
    pub unsafe fn __guest(&self, stream: *mut c_void, allocator: Arc<dyn Allocator>) -> Self {
        let host = &self.0.queue;
        let queue = match stream == host.stream.handle() {
            true => host.clone(),
            // SAFETY: the caller's promise.
            false => host.guest(unsafe { Stream::borrowed(self.0.gpu(), stream, None) }),
        };
        Self(
            Arc::new(Client { queue, allocator: Some(allocator), waits: Waits::AsGuest, inner_jobs: Weak::new() }),
            None,
        )
    }
}
