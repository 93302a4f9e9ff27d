//! Drivers and GPUs that cannot be used, played by a library that this test builds with `rustc`.
#![cfg(target_os = "linux")]

use scramjet::Error;
use scramjet::prelude::*;
use std::process::Command;

/// `MOCK` holds the version, the code that starting gives, and the number of GPUs. Each is an sm_66.
const DRIVER: &str = r#"
fn setting(k: usize) -> i32 { std::env::var("MOCK").unwrap().split(' ').nth(k).unwrap().parse().unwrap() }
#[no_mangle] extern "C" fn cuDriverGetVersion(version: &mut i32) -> i32 { *version = setting(0); 0 }
#[no_mangle] extern "C" fn cuInit(_: u32) -> i32 { setting(1) }
#[no_mangle] extern "C" fn cuDeviceGetCount(count: &mut i32) -> i32 { *count = setting(2); 0 }
#[no_mangle] extern "C" fn cuDeviceGet(_: &mut i32, _: i32) -> i32 { 0 }
#[no_mangle] extern "C" fn cuDeviceGetName(_: &mut u8, _: i32, _: i32) -> i32 { 0 }
#[no_mangle] extern "C" fn cuDeviceTotalMem_v2(_: &mut usize, _: i32) -> i32 { 0 }
#[no_mangle] extern "C" fn cuDeviceGetAttribute(value: &mut i32, _: u32, _: i32) -> i32 { *value = 6; 0 }
"#;

const CASES: [(&str, &str); 5] = [
    ("11080 0 1", "driver is too old: it supports CUDA 11.8; update it"),
    ("13000 34 1", "no NVIDIA driver was found"),
    ("13000 100 1", "sees no GPU: check `nvidia-smi`"),
    ("13000 0 0", "sees no GPU: check `nvidia-smi`"),
    ("13000 0 1", "is too old: it is sm_66; use one of sm_75"),
];

#[test]
fn the_error_names_the_cause_and_auto_takes_the_cpu() {
    if let Ok(mock) = std::env::var("MOCK") {
        let (_, words) = CASES.iter().find(|case| case.0 == mock).unwrap();
        let error = Cuda::new(0).unwrap_err();
        assert!(matches!(error, Error::GpuUnavailable { .. }) && error.to_string().contains(words), "{error}");
        assert!(Auto::new().to_string().starts_with("par"));
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cuda.rs"), DRIVER).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.arg("--crate-type=cdylib").arg(folder.path().join("cuda.rs")).arg("--out-dir").arg(folder.path());
    assert!(rustc.status().unwrap().success());
    for (mock, _) in CASES {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child.env("MOCK", mock).env("LD_LIBRARY_PATH", folder.path()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && said.contains("1 passed"), "{mock}: {said}");
    }
}
