//! The lowering as a program, which is also this crate's build script.
//!
//! Cargo builds no binaries of a dependency, but it does build its script. Run with no arguments, by cargo, the script
//! copies itself for the macro to embed. Run by the macro, with `key=value` arguments, it prints the macro's expansion.

mod expansion;

use scramjet_ptx::{Failure, Image, Job};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    if env::args_os().len() == 1 {
        return keep_a_copy();
    }
    let (mut job, mut name, mut dump) = (Job::default(), String::new(), None);
    for argument in env::args().skip(1) {
        match argument.split_once('=') {
            Some(("crate", value)) => name = value.into(),
            Some(("dump", value)) => dump = Some(PathBuf::from(value)),
            Some(("dump-ir", _)) => job.keep_ir = true,
            Some(("bitcode", value)) => job.bitcode.push(value.into()),
            Some(("gpus", value)) => job.gpus = value.into(),
            Some(("llvm", value)) => job.llvm = value.into(),
            Some(("rustc", value)) => job.rustc = value.into(),
            Some(("flag", value)) => job.toolchain_flags.push(value.into()),
            Some(("extern", value)) => job.externs.push(value.into()),
            Some(("search", value)) => job.search.push(value.into()),
            Some(("cache", value)) => job.cache = value.into(),
            _ => return Err(io::Error::other(format!("unknown argument {argument}"))),
        }
    }
    let lowered = scramjet_ptx::lower(&job).and_then(|images| {
        if let Some(folder) = dump {
            let failed = |error| Failure::from(format!("cannot write to SCRAMJET_DUMP={}: {error}", folder.display()));
            write_dump(&folder, &name, &images).map_err(failed)?;
        }
        Ok(images)
    });
    let lowered = lowered.map_err(|failure| match failure {
        Failure::Errors(messages) => messages,
        Failure::Unavailable(why) => {
            eprintln!("{why}");
            std::process::exit(scramjet_ptx::UNUSABLE_LLVM)
        }
    });
    expansion::write(&mut io::BufWriter::new(io::stdout().lock()), lowered)
}

fn keep_a_copy() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::copy(env::current_exe()?, folder.join("lower"))?;
    // Tells this build of the program, and what it has cached, from every other.
    let stamp = SystemTime::UNIX_EPOCH.elapsed().map_err(io::Error::other)?.as_nanos();
    println!("cargo::rustc-env=SCRAMJET_PROGRAM_STAMP={stamp:x}");
    println!("cargo::rustc-env=SCRAMJET_UNUSABLE_LLVM={}", scramjet_ptx::UNUSABLE_LLVM);
    println!("cargo::rerun-if-changed=program");
    Ok(())
}

fn write_dump(folder: &Path, crate_name: &str, images: &[Image]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for image in images.iter().filter(|image| !image.ptx.is_empty()) {
        let path = folder.join(format!("{crate_name}.{}.ptx", image.entry));
        fs::write(&path, &image.ptx)?;
        if let Some(ir) = &image.ir {
            fs::write(path.with_extension("ll"), ir)?;
        }
    }
    Ok(())
}
