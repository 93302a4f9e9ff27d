//! The second compilation: the same command, for unoptimised bitcode.
//!
//! Target, `cfg`s and metadata stay the same, so layouts and `TypeId`s agree with those of the first.

use crate::Stop;
use crate::invocation::Invocation;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Set in the environment of the second compilation.
const MARKER: &str = "SCRAMJET_SECOND_PASS";

/// The options that say what to write, and those that add the host's instrumentation.
const DROPPED: [&str; 16] = [
    "--emit=",
    "--out-dir=",
    "-o",
    "--json=",
    "--error-format=",
    "--color=",
    "--cap-lints=",
    "-Cincremental=",
    "-Ccodegen-units=",
    "-Clto",
    "-Clinker-plugin-lto",
    "-Cdebuginfo=",
    "-Csplit-debuginfo=",
    "-Cinstrument-coverage",
    "-Cprofile-generate",
    "-Cprofile-use=",
];

const ADDED: [&str; 9] = [
    // These objects are bitcode. Unlike `--emit=llvm-bc`, it has no names for values and types.
    "--emit=obj",
    "-Clinker-plugin-lto",
    "--cap-lints=allow",
    "--color=never",
    // rustc gives its full knowledge of references, and shares no instances with other crates; LLVM does nothing yet.
    "-Copt-level=3",
    "-Cno-prepopulate-passes",
    "-Clto=off",
    // Types for the check of pointers, and names that say which closure a message is about.
    "-Cdebuginfo=2",
    "-Csymbol-mangling-version=v0",
];

/// The output of the second compilation. It is large, and goes when this is dropped.
pub struct Bitcode {
    folder: PathBuf,
}

impl Bitcode {
    /// A file for each codegen unit.
    pub fn units(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut units: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "o")).collect();
        units.sort();
        units
    }
}

impl Drop for Bitcode {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}

/// Whether this is the second compilation.
pub fn is_running() -> bool {
    env::var_os(MARKER).is_some()
}

pub fn run(first: &Invocation) -> Result<Bitcode, Stop> {
    let name = format!("{}{}.scramjet", first.crate_name(), first.value("-Cextra-filename=").unwrap_or_default());
    let bitcode = Bitcode { folder: first.output_folder().join(name) };
    let failed = |error| Stop::Error(format!("cannot compile for the GPU in {}: {error}", bitcode.folder.display()));
    _ = fs::remove_dir_all(&bitcode.folder);
    fs::create_dir_all(&bitcode.folder).map_err(failed)?;

    let mut arguments = arguments(first);
    crate::cuda_std::replace(first, &mut arguments, &bitcode.folder)?;
    arguments.push(format!("--out-dir={}", bitcode.folder.display()));
    // The first command may have been too long for a command line.
    if arguments.iter().all(|argument| !argument.contains('\n')) {
        let file = bitcode.folder.join("arguments");
        fs::write(&file, arguments.join("\n")).map_err(failed)?;
        arguments = vec![format!("@{}", file.display())];
    }
    let output = command(&first.compiler).env(MARKER, "1").args(arguments).output().map_err(failed)?;
    if output.status.success() {
        Ok(bitcode)
    } else {
        Err(Stop::SecondPass(format!("{}({})", String::from_utf8_lossy(&output.stderr), output.status)))
    }
}

/// A child of the compiler. It does not inherit the pipe of cargo's job server, so it must not be told of one.
pub fn command(program: &std::path::Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS").env_remove("MFLAGS");
    command
}

fn arguments(first: &Invocation) -> Vec<String> {
    let kept = first.arguments.iter().filter(|argument| !DROPPED.iter().any(|option| argument.starts_with(option)));
    let mut arguments: Vec<String> = kept.cloned().chain(ADDED.map(String::from)).collect();
    // Debug assertions are a `cfg`, and by default follow the level of optimisation.
    if first.value("-Cdebug-assertions").is_none() && first.value("-Copt-level=").is_none_or(|level| level == "0") {
        arguments.push("-Cdebug-assertions=on".into());
    }
    // A library has the kernels of its `#[inline]` functions and default methods too, though only others call them.
    if first.values("--crate-type=").any(|kind| kind != "bin") {
        arguments.push("-Clink-dead-code".into());
    }
    // With a cache, rustc reuses the units that an edit leaves alone. Without one, each more only repeats inline code.
    let cache = first.value("-Cincremental=");
    arguments.push(format!("-Ccodegen-units={}", if cache.is_some() { 256 } else { 1 }));
    arguments.extend(cache.map(|cache| format!("-Cincremental={cache}/scramjet")));
    arguments
}

#[cfg(test)]
mod tests {
    use super::*;

    fn second(line: &str) -> Vec<String> {
        arguments(&Invocation::new("rustc".into(), line.split(' ').map(String::from)))
    }

    #[test]
    fn debug_assertions_stay_as_they_were() {
        let setting =
            |line| second(line).into_iter().filter(|a| a.starts_with("-Cdebug-assertions")).collect::<Vec<_>>();
        assert_eq!(setting("a.rs"), ["-Cdebug-assertions=on"]);
        assert_eq!(setting("a.rs -C debug-assertions=off"), ["-Cdebug-assertions=off"]);
        assert_eq!(setting("a.rs -O -C debug-assertions"), ["-Cdebug-assertions"]);
        assert!(setting("a.rs -C opt-level=s").is_empty());
    }

    /// Asked for objects, rustc makes one unit unless it is told otherwise.
    #[test]
    fn only_an_incremental_build_has_many_units() {
        let units = |line| second(line).into_iter().filter(|a| a.starts_with("-Ccodegen-units")).collect::<Vec<_>>();
        assert_eq!(units("a.rs -C codegen-units=4 -C incremental=cache"), ["-Ccodegen-units=256"]);
        assert_eq!(units("a.rs -C codegen-units=4"), ["-Ccodegen-units=1"]);
    }

    #[test]
    fn outputs_and_instrumentation_go_and_identity_stays() {
        let kept = second("a.rs -o out/a -C instrument-coverage -C lto=fat -C metadata=1f --cfg test");
        assert_eq!(kept[..kept.len() - ADDED.len() - 2], ["a.rs", "-Cmetadata=1f", "--cfg", "test"]);
    }
}
