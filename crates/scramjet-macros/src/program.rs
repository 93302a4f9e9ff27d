//! Runs the lowering program, which this crate holds as bytes so that a target folder can be moved.

use crate::invocation::Invocation;
use crate::second_pass::command;
use crate::{Stop, setting};
use std::path::{Path, PathBuf};
use std::{fs, io};

const PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lower"));

/// The path of the LLVM that the running compiler has loaded, or the one that the user named.
pub fn find_llvm() -> Result<String, Stop> {
    setting("SCRAMJET_LLVM").or_else(|| loaded("libLLVM")).ok_or_else(|| {
        Stop::Unavailable(
            "this Rust toolchain has no shared LLVM. Use one from rustup, or set SCRAMJET_LLVM to the path of a \
             libLLVM.so of the version that `rustc -vV` prints"
                .into(),
        )
    })
}

/// The path of a shared library of this process, by the start of its name.
fn loaded(name: &str) -> Option<String> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let mut paths = maps.lines().filter_map(|line| Some(&line[line.find('/')?..]));
    paths.find(|path| path.rsplit('/').next().is_some_and(|file| file.starts_with(name))).map(String::from)
}

/// The expansion for the crate whose bitcode this is.
pub fn run(rustc: &Invocation, llvm: &str, bitcode: &[PathBuf]) -> Result<String, Stop> {
    let failed = |error| Stop::Error(format!("cannot run Scramjet's GPU compiler: {error}"));
    // Beside this macro's own library, all the crates of a build share one cache.
    let shared = loaded("libscramjet_macros").and_then(|path| install(Path::new(&path).parent()?).ok());
    let folder = shared.map_or_else(|| install(rustc.output_folder()), Ok).map_err(failed)?;

    let mut program = command(&folder.join("lower"));
    let mut pass = |key: &str, value: &str| _ = program.arg(format!("{key}={value}"));
    pass("crate", rustc.crate_name());
    bitcode.iter().for_each(|unit| pass("bitcode", &unit.to_string_lossy()));
    pass("llvm", llvm);
    pass("rustc", &rustc.compiler.to_string_lossy());
    pass("cache", &folder.to_string_lossy());
    for option in ["--target=", "--sysroot="] {
        rustc.values(option).for_each(|value| pass("flag", &format!("{option}{value}")));
    }
    rustc.values("--extern=").filter_map(|named| named.split_once('=')).for_each(|(_, file)| pass("extern", file));
    rustc.values("-Ldependency=").for_each(|folder| pass("search", folder));
    for (key, name) in [("dump", "SCRAMJET_DUMP"), ("dump-ir", "SCRAMJET_DUMP_IR"), ("gpus", "SCRAMJET_GPUS")] {
        setting(name).inspect(|value| pass(key, value));
    }

    let output = program.output().map_err(failed)?;
    match String::from_utf8_lossy(&output.stderr).trim() {
        _ if output.status.success() => {
            String::from_utf8(output.stdout).map_err(|error| failed(io::Error::other(error)))
        }
        "" => Err(Stop::Error(format!(
            "Scramjet's GPU compiler stopped ({}); it may have run out of memory",
            output.status
        ))),
        why if output.status.code() == env!("SCRAMJET_UNUSABLE_LLVM").parse().ok() => {
            let named = setting("SCRAMJET_LLVM").map(|_| ". SCRAMJET_LLVM names that library: correct it or unset it");
            Err(Stop::Unavailable(format!("{why}{}", named.unwrap_or_default())))
        }
        why => Err(Stop::Error(why.into())),
    }
}

/// Makes a folder in `parent` with the program in it, unless an earlier build has.
fn install(parent: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(parent.join(concat!("scramjet-", env!("SCRAMJET_PROGRAM_STAMP"))))?;
    if !folder.join("lower").exists() {
        fs::create_dir_all(&folder)?;
        // Other compilers may be doing the same, or running it already.
        let draft = folder.join(format!("lower.{}", std::process::id()));
        fs::write(&draft, PROGRAM)?;
        #[cfg(unix)]
        fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        fs::rename(draft, folder.join("lower"))?;
    }
    Ok(folder)
}
