//! Asks the driver which CUDA context a stream is in.

use libloading::Library;
use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

type StreamGetCtx = unsafe extern "C" fn(stream: *mut c_void, context: *mut *mut c_void) -> u32;
const CUDA_SUCCESS: u32 = 0;

/// The `CUcontext` of a `CUstream`. That of a default stream is the thread's current one.
///
/// It is `None` if the thread has no context yet, or if the driver has failed, which its next use will report.
///
/// # Safety
/// The stream is alive.
pub unsafe fn of_stream(stream: *mut c_void) -> Option<*mut c_void> {
    static FUNCTION: LazyLock<Option<(StreamGetCtx, Library)>> = LazyLock::new(|| {
        // SAFETY: loading the driver has no conditions, the symbol has this type, and the library is kept with it.
        unsafe {
            let driver = Library::new("libcuda.so.1").ok()?;
            Some((*driver.get("cuStreamGetCtx").ok()?, driver))
        }
    });
    let ((function, _), mut context) = (FUNCTION.as_ref()?, ptr::null_mut());
    // SAFETY: the caller's promise, and `context` is a local.
    (unsafe { function(stream, &mut context) } == CUDA_SUCCESS).then_some(context)
}
