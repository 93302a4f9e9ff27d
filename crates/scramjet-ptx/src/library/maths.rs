//! Maths functions, from the `libm` crate. Cargo keeps no bitcode of it, so it is compiled here, once.

use super::dependencies::Dependency;
use crate::job::Job;
use crate::llvm::{Module, Value};
use crate::passes::inline::is_maths;
use std::fs;
use std::process::Command;

/// Without the `arch` feature, whose code is the CPU's. LLVM must not optimise it for the CPU either.
const FLAGS: [&str; 10] = [
    "--edition=2021",
    "--crate-type=lib",
    "--crate-name=libm",
    "--cap-lints=allow",
    "--emit=llvm-bc",
    "-Copt-level=3",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Clink-dead-code",
    "-Csymbol-mangling-version=v0",
];

/// The function that C calls `name`: `libm::math::<module>::<name>`.
pub fn find(libm: &Module, name: &str) -> Option<Value> {
    let (mangled, ending) = (format!("{}{name}", name.len()), format!("::{name}"));
    let is_it = |function: &Value| function.name().contains(&mangled) && function.rust_name().ends_with(&ending);
    libm.functions().into_iter().filter(|&function| is_maths(function)).find(is_it)
}

/// The bitcode of `libm`.
pub fn build(job: &Job, libm: Option<&Dependency>) -> Result<Vec<u8>, String> {
    let fail = |why: &str| format!("cannot build maths functions for the GPU: {why}");
    let libm = libm.ok_or_else(|| fail("the `libm` crate is not among the dependencies; build with cargo"))?;
    let bitcode = job.cache.join(format!("libm-{}.bc", libm.suffix));
    if let Ok(known) = fs::read(&bitcode) {
        return Ok(known);
    }

    // The dep-info file that rustc wrote beside the rlib says where the source is.
    let info = libm.rlib.with_file_name(format!("libm-{}.d", libm.suffix));
    let text = fs::read_to_string(&info).map_err(|error| fail(&format!("cannot read {}: {error}", info.display())))?;
    let root = text.lines().find_map(|line| line.strip_suffix(':').filter(|path| path.ends_with("src/lib.rs")));
    let root = root.ok_or_else(|| fail(&format!("{} does not name the source of `libm`", info.display())))?;

    let draft = job.cache.join(format!("libm-{}", std::process::id()));
    let mut rustc = Command::new(&job.rustc);
    rustc.args(FLAGS).args(&job.toolchain_flags).arg("--out-dir").arg(&draft).arg(root.replace("\\ ", " "));
    let output = rustc.output().map_err(|error| fail(&error.to_string()))?;
    if !output.status.success() {
        return Err(fail(&String::from_utf8_lossy(&output.stderr)));
    }
    let kept = fs::rename(draft.join("libm.bc"), &bitcode).and_then(|()| fs::read(&bitcode));
    _ = fs::remove_dir_all(draft);
    kept.map_err(|error| fail(&error.to_string()))
}
