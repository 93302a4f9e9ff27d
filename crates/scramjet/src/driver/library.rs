//! Finds and starts the driver, and puts its errors into words.

use crate::{Error, Result};
use cudarc::driver::sys::{self, CUresult};
use std::ffi::CStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// CUDA 12.1, the first version that reads the PTX 8.1 of our kernels.
const OLDEST_VERSION: i32 = 12_010;

/// cudarc looks for each of these.
const LIBRARY_NAMES: [&str; 2] = ["libcuda.so", "libcuda.so.1"];

static FORKED: AtomicBool = AtomicBool::new(false);

/// How many GPUs there are: at least one. The first call starts the driver.
pub fn device_count() -> Result<usize> {
    static COUNT: OnceLock<Result<usize>> = OnceLock::new();
    check_not_forked()?;
    COUNT.get_or_init(start).clone()
}

fn start() -> Result<usize> {
    let (mut version, mut count) = (0, 0);
    // SAFETY: loading the driver's library has no conditions, and the other calls only write to these locals.
    unsafe {
        // cudarc's own test for the library is missing from a program that has it link to the driver.
        LIBRARY_NAMES.iter().find_map(|name| libloading::Library::new(*name).ok()).ok_or_else(no_driver)?;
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

/// The driver does not survive a fork, and neither do the locks that other threads held.
#[inline]
pub fn check_not_forked() -> Result<()> {
    if FORKED.load(Relaxed) { Err(forked()) } else { Ok(()) }
}

#[inline]
pub fn check(code: CUresult, action: &'static str) -> Result<()> {
    if code == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(explain(code, action)) }
}

#[cold]
pub fn explain(code: CUresult, action: &'static str) -> Error {
    use CUresult::*;
    match code {
        CUDA_ERROR_STUB_LIBRARY => no_driver(),
        CUDA_ERROR_NO_DEVICE => no_device(),
        // This is what the driver says where another library started it before a fork.
        CUDA_ERROR_NOT_INITIALIZED => unavailable(format!(
            "the CUDA driver could not {action}: {}; it cannot be used in a process that was forked after it started",
            describe(code)
        )),
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
            unavailable("the NVIDIA driver is too old for this program's GPU code: update it".into())
        }
        // After each of these the driver fails all further work in this process.
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_LAUNCH_TIMEOUT
        | CUDA_ERROR_ASSERT
        | CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_LAUNCH_FAILED => {
            Error::DeviceLost { cause: format!("a kernel failed: {} (error {})", describe(code), code as u32) }
        }
        _ => Error::Driver { action, code: code as u32, description: describe(code) },
    }
}

fn describe(code: CUresult) -> String {
    let mut text = std::ptr::null();
    // SAFETY: a code comes from the driver, so that is loaded. It gives null, or a string that lives for ever.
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
