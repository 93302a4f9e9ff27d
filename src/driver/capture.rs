//! Keeps clear of a program's captures of CUDA graphs.
//!
//! A capturing stream records work and does not run it. A wait for it spoils the capture, and memory that is allocated
//! on it belongs to the graph. So a policy puts nothing on such a stream, unless it is the Python package's guest.

use super::sys;
use crate::Error;

/// Whether work on `stream` would join or spoil a capture. Asking does neither.
///
/// # Safety
/// The stream is alive. If it is a default stream, its context is current.
pub unsafe fn is_capturing(stream: sys::CUstream) -> bool {
    let mut status = sys::CU_STREAM_CAPTURE_STATUS_NONE;
    // SAFETY: the caller's promise, and `status` is a local.
    match unsafe { sys::cuStreamIsCapturing(stream, &mut status) } {
        sys::CUDA_SUCCESS => status != sys::CU_STREAM_CAPTURE_STATUS_NONE,
        // This is the legacy default stream, which would wait for a blocking stream that is capturing.
        sys::CUDA_ERROR_STREAM_CAPTURE_IMPLICIT => true,
        // The next use of the stream reports any other error.
        _ => false,
    }
}

#[cold]
pub fn refusal() -> Error {
    Error::invalid_argument(
        "the stream is capturing a CUDA graph, and Scramjet's calls cannot be captured: make the call before the \
         capture begins or after it ends",
    )
}

/// While it lives, this thread may free memory and wait for streams that are not capturing.
///
/// A capture in the global or the thread-local mode otherwise forbids that, on any stream, and is spoilt by the
/// attempt.
pub struct Relaxed {
    mode_before: u32,
}

impl Relaxed {
    pub fn new() -> Self {
        let mut mode = sys::CU_STREAM_CAPTURE_MODE_RELAXED;
        // SAFETY: `mode` is a local.
        unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut mode) };
        Self { mode_before: mode }
    }
}

impl Drop for Relaxed {
    fn drop(&mut self) {
        // SAFETY: the field is borrowed uniquely.
        unsafe { sys::cuThreadExchangeStreamCaptureMode(&mut self.mode_before) };
    }
}
