//! Drivers and GPUs that cannot be used, and what a policy asks of one that can. `driver.rs` plays the driver.
#![cfg(target_os = "linux")]

use scramjet::prelude::*;
use scramjet::{Error, PolicyKind, Result};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// It holds the mock driver, and beside that a `libcuda.so` that is no driver, as the toolkit's stub is none.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mock_driver");
    std::fs::create_dir_all(&folder).unwrap();
    for (name, source) in [("libcuda.so.1", include_str!("driver.rs")), ("libcuda.so", "")] {
        std::fs::write(folder.join("cuda.rs"), source).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args(["--crate-type=cdylib", "cuda.rs", "-o", name]).current_dir(&folder);
        assert!(rustc.status().unwrap().success());
    }
    folder
});

/// Runs the calling test again in a process whose driver is the mock with these settings, and there calls `body`.
fn with_mock(settings: &str, body: impl FnOnce() -> Result<()>) {
    if let Ok(wanted) = std::env::var("MOCK") {
        if wanted == settings {
            body().unwrap();
        }
        return;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args([std::thread::current().name().unwrap(), "--exact"]);
    let output = child.env("MOCK", settings).env("LD_LIBRARY_PATH", &*FOLDER).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("1 passed"), "{settings}: {said}");
}

/// Calls one of the mock's own functions.
///
/// # Safety
/// Its argument has the type `A`.
unsafe fn control<A>(name: &str, argument: A) -> u32 {
    // SAFETY: the caller's promise, and the library is the mock.
    unsafe { libloading::Library::new("libcuda.so.1").unwrap().get::<extern "C" fn(A) -> u32>(name).unwrap()(argument) }
}

/// The waits and the requests for memory that the driver has seen since the last time.
fn calls() -> String {
    let mut text = [0u8; 256];
    // SAFETY: that is the function's argument.
    let len = unsafe { control("take_calls", &mut text) };
    String::from_utf8_lossy(&text[..len as usize]).trim_end().into()
}

/// Runs `body` while the policy's stream is capturing, in the global mode.
fn capturing(stream: *mut std::ffi::c_void, body: impl FnOnce()) {
    // SAFETY: that is the function's argument.
    let set = |stream: usize| unsafe { control("set_capturing", stream as u32) };
    set(stream.addr());
    body();
    set(0);
}

fn bytes(on: &Cuda, len: usize) -> Result<Vector<u8, Device>> {
    Vector::with_capacity(on, len)
}

#[test]
fn the_error_names_the_cause_and_auto_takes_the_cpu() {
    for (settings, words) in [
        ("version=11080", "driver is too old: it supports CUDA 11.8; update it"),
        ("init=34", "no NVIDIA driver was found, only the CUDA toolkit's stub"),
        ("init=100", "sees no GPU: check `nvidia-smi`"),
        ("gpus=0", "sees no GPU: check `nvidia-smi`"),
        ("capability=6 gpus=2", "GPU 0 () is too old: it is sm_66; use one of sm_75"),
    ] {
        with_mock(settings, || {
            let (error, auto) = (Cuda::new(0).unwrap_err(), Auto::new());
            assert!(matches!(error, Error::GpuUnavailable { .. }) && error.to_string().contains(words), "{error}");
            assert_eq!(auto.kind(), PolicyKind::Par);
            assert_eq!(auto.why_not_gpu().map(Error::to_string), Some(error.to_string()));
            Ok(())
        });
    }
}

#[test]
fn a_fatal_code_loses_the_device_and_an_unknown_one_is_passed_on() {
    for code in [226, 700, 719, 721, 810, 911] {
        with_mock(&format!("wait={code}"), || {
            let error = Cuda::new(0)?.synchronize().unwrap_err();
            assert!(matches!(&error, Error::DeviceLost { cause, .. } if cause.contains(&format!("error {code}"))));
            Ok(())
        });
    }
    with_mock("wait=12345", || {
        assert!(matches!(Cuda::new(0)?.synchronize(), Err(Error::Driver { code: 12345, .. })));
        Ok(())
    });
}

#[test]
fn a_gpu_with_no_pools_waits_before_it_frees() {
    with_mock("pools=0", || {
        assert_eq!(Auto::new().kind(), PolicyKind::Cuda);
        let items = bytes(&Cuda::new(0)?, 10)?;
        assert_eq!(calls(), "alloc wait");
        drop(items);
        assert_eq!(calls(), "wait free");
        Ok(())
    });
}

#[test]
fn policies_share_a_pool_that_keeps_only_what_the_living_have_needed() {
    with_mock("", || {
        let (small, large) = (Cuda::new(0)?, Cuda::new(0)?);
        assert_eq!(calls(), "");
        drop((bytes(&small, 100)?, bytes(&small, 20)?));
        assert_eq!(calls(), "create_pool alloc_async wait alloc_async wait free_async free_async");
        drop(bytes(&small, 50)?);
        drop(bytes(&large, 5000)?);
        assert_eq!(calls(), "alloc_async wait free_async alloc_async wait free_async");
        drop(large);
        assert_eq!(calls(), "wait trim_to_120");
        drop(small);
        assert_eq!(calls(), "wait trim_to_0 destroy_pool");
        Ok(())
    });
}

#[test]
fn a_capturing_stream_is_left_alone_and_its_memory_is_freed_afterwards() {
    with_mock("", || {
        let (on, other) = (Cuda::new(0)?, Cuda::new(0)?);
        let (items, elsewhere) = (bytes(&on, 10)?, bytes(&other, 20)?);
        calls();
        capturing(on.stream(), || {
            // SAFETY: the call is refused.
            let hasty = unsafe { on.no_wait() };
            for error in [bytes(&on, 1).err(), for_each(&hasty, 0..1, |_| ()).err(), on.synchronize().err()] {
                assert!(matches!(error, Some(Error::InvalidArgument { reason, .. }) if reason.contains("capturing")));
            }
            drop(items);
            assert_eq!(calls(), "");
            drop((elsewhere, other));
            assert_eq!(calls(), "free_async wait trim_to_10");
        });
        on.synchronize()?;
        assert_eq!(calls(), "free_async wait");
        Ok(())
    });
}

#[test]
fn a_policy_that_is_dropped_during_a_capture_is_released_afterwards() {
    with_mock("", || {
        let on = Cuda::new(0)?;
        let items = bytes(&on, 10)?;
        calls();
        capturing(on.stream(), || drop((on, items)));
        assert_eq!(calls(), "");
        Cuda::new(0)?;
        assert_eq!(calls(), "free_async wait trim_to_0 destroy_pool");
        Ok(())
    });
}
