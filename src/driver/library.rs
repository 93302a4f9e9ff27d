//! Finds and starts the driver, and puts its errors into words.

use super::sys::{self, CUresult};
use crate::{Error, Result};
use std::ffi::CStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// CUDA 12.1, the first version that reads the PTX 8.1 of our kernels.
const OLDEST_VERSION: i32 = 12_010;

static FORKED: AtomicBool = AtomicBool::new(false);

/// How many GPUs there are: at least one. The first call starts the driver.
pub fn device_count() -> Result<usize> {
    static COUNT: OnceLock<Result<usize>> = OnceLock::new();
    check_not_forked()?;
    COUNT.get_or_init(start).clone()
}

fn start() -> Result<usize> {
    if !sys::is_installed() {
        return Err(no_driver());
    }
    let (mut version, mut count) = (0, 0);
    // SAFETY: the calls only write to these locals.
    unsafe {
        check(sys::cuDriverGetVersion(&mut version), "tell its version")?;
        check_version(version)?;
        watch_forks();
        check(sys::cuInit(0), "start")?;
        check(sys::cuDeviceGetCount(&mut count), "count the GPUs")?;
    }
    if count > 0 { Ok(count as usize) } else { Err(no_device()) }
}

fn check_version(version: i32) -> Result<()> {
    let name = |version| format!("{}.{}", version / 1000, version % 1000 / 10);
    if version < OLDEST_VERSION {
        let (found, needed) = (name(version), name(OLDEST_VERSION));
        return Err(unavailable(format!(
            "the NVIDIA driver is too old: it supports CUDA {found}; update it to one that supports {needed} or later"
        )));
    }
    Ok(())
}

/// Asking for the process's id instead would cost every call a system call.
fn watch_forks() {
    #[cfg(unix)]
    {
        extern "C" fn in_child() {
            FORKED.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic, which is allowed straight after a fork.
        unsafe { libc::pthread_atfork(None, None, Some(in_child)) };
    }
}

/// Whether this process was forked after the driver had started.
pub fn has_forked() -> bool {
    FORKED.load(Relaxed)
}

/// The driver does not survive a fork, and neither do the locks that other threads held.
#[inline]
pub fn check_not_forked() -> Result<()> {
    if FORKED.load(Relaxed) { Err(forked()) } else { Ok(()) }
}

#[inline]
pub fn check(code: CUresult, action: &'static str) -> Result<()> {
    if code == sys::CUDA_SUCCESS { Ok(()) } else { Err(explain(code, action)) }
}

#[cold]
pub fn explain(code: CUresult, action: &'static str) -> Error {
    let lost = |event| Error::DeviceLost { cause: format!("{event}: {} (error {code})", describe(code)) };
    match code {
        sys::CUDA_ERROR_STUB_LIBRARY => only_stub(),
        sys::CUDA_ERROR_NO_DEVICE => no_device(),
        // This is what the driver says where another library started it before a fork.
        sys::CUDA_ERROR_NOT_INITIALIZED => unavailable(format!(
            "the CUDA driver could not {action}: {}; it cannot be used in a process that was forked after it started",
            describe(code)
        )),
        sys::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
            unavailable("the NVIDIA driver is too old for this program's GPU code: update it".into())
        }
        // After each of these the driver fails all further work in this process.
        sys::CUDA_ERROR_CONTAINED
        | sys::CUDA_ERROR_ILLEGAL_ADDRESS
        | sys::CUDA_ERROR_LAUNCH_TIMEOUT
        | sys::CUDA_ERROR_ASSERT
        | sys::CUDA_ERROR_HARDWARE_STACK_ERROR
        | sys::CUDA_ERROR_ILLEGAL_INSTRUCTION
        | sys::CUDA_ERROR_MISALIGNED_ADDRESS
        | sys::CUDA_ERROR_INVALID_ADDRESS_SPACE
        | sys::CUDA_ERROR_INVALID_PC
        | sys::CUDA_ERROR_LAUNCH_FAILED
        | sys::CUDA_ERROR_TENSOR_MEMORY_LEAK => lost("a kernel failed"),
        sys::CUDA_ERROR_MPS_CLIENT_TERMINATED | sys::CUDA_ERROR_EXTERNAL_DEVICE => lost("the driver ended its context"),
        _ => Error::Driver { action, code, description: describe(code) },
    }
}

fn describe(code: CUresult) -> String {
    let mut text = std::ptr::null();
    // SAFETY: the driver leaves `text` null, or sets it to a string that lives for ever.
    unsafe {
        sys::cuGetErrorString(code, &mut text);
        if text.is_null() { "an unknown error".into() } else { CStr::from_ptr(text).to_string_lossy().into_owned() }
    }
}

pub fn unavailable(reason: String) -> Error {
    Error::GpuUnavailable { reason }
}

fn no_driver() -> Error {
    unavailable("no NVIDIA driver was found (libcuda could not be loaded): install one, or use a CPU policy".into())
}

fn only_stub() -> Error {
    unavailable(
        "no NVIDIA driver was found, only the CUDA toolkit's stub of it: take the `stubs` folder off LD_LIBRARY_PATH, \
         install a driver, or use a CPU policy"
            .into(),
    )
}

fn no_device() -> Error {
    unavailable(
        "the NVIDIA driver sees no GPU: check `nvidia-smi` and CUDA_VISIBLE_DEVICES, or use a CPU policy".into(),
    )
}

#[cold]
fn forked() -> Error {
    unavailable("this process was forked after CUDA had started, so it cannot use a GPU: fork earlier, or spawn".into())
}

#[cfg(test)]
mod tests {
    use super::check_version;

    #[test]
    fn an_old_driver_is_named_with_the_version_that_is_needed() {
        let message = check_version(11_080).unwrap_err().to_string();
        assert!(message.contains("CUDA 11.8") && message.contains("12.1 or later"), "{message}");
        assert!(check_version(12_000).is_err());
        assert!(check_version(12_010).is_ok());
    }
}
