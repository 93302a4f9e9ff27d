//! Where GPU code can be built, makes its absence an error: pip hides warnings, and the wheel would fail on every GPU.

use std::env;

const SETTING: &str = "SCRAMJET_NO_GPU_CODE";

fn main() {
    println!("cargo::rerun-if-env-changed={SETTING}");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let has_gpus = target("OS") == "linux" && ["x86_64", "aarch64"].contains(&target("ARCH").as_str());
    if has_gpus && env::var_os(SETTING).is_none_or(|choice| choice.is_empty()) {
        println!("cargo::rustc-env={SETTING}=error");
    }
}
