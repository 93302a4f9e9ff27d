//! Chooses the GPU code of the wheel.
//!
//! Where that can be built, its absence is an error: pip hides warnings, and the wheel would fail on every GPU. It has
//! machine code for the usual GPUs too, since the driver would take seconds to compile the kernels of a first call.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const NO_GPU_CODE: &str = "SCRAMJET_NO_GPU_CODE";
const GPUS: &str = "SCRAMJET_GPUS";
const USUAL_GPUS: &str = "sm_80,sm_86,sm_89,sm_90,sm_100,sm_120";

fn main() {
    println!("cargo::rerun-if-env-changed={NO_GPU_CODE}\ncargo::rerun-if-env-changed={GPUS}");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "linux" || !["x86_64", "aarch64"].contains(&target("ARCH").as_str()) {
        return;
    }
    if env::var_os(NO_GPU_CODE).is_none_or(|choice| choice.is_empty()) {
        println!("cargo::rustc-env={NO_GPU_CODE}=error");
    }
    if env::var_os("CARGO_FEATURE_EXTENSION").is_some()
        && let Some(folder) = ptxas_folder()
    {
        // pip makes that folder anew for each build.
        println!("cargo::rerun-if-changed={}", folder.display());
        println!("cargo::rustc-env=PATH={}:{}", folder.display(), env::var("PATH").unwrap_or_default());
        println!("cargo::rustc-env={GPUS}={}", env::var(GPUS).unwrap_or(USUAL_GPUS.into()));
    }
}

/// Where the build requirement of `pyproject.toml` has put `ptxas`, if it is installed.
fn ptxas_folder() -> Option<PathBuf> {
    let program =
        "import importlib.metadata as m; print(m.distribution('nvidia-cuda-nvcc').locate_file('nvidia/cu13/bin'))";
    let output = Command::new("python3").args(["-c", program]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}
