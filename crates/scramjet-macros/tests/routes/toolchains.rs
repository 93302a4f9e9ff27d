//! Toolchains on which the lowering cannot run.

use crate::project::{Outcome, Project, program};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Builds a library that calls itself LLVM 99.
fn future_llvm(project: &Project) -> PathBuf {
    let source =
        "#[no_mangle] extern \"C\" fn LLVMGetVersion(major: &mut u32, _: &mut u32, _: &mut u32) { *major = 99 }";
    project.write("future.rs", source);
    Outcome::of(Command::new("rustc").args(["--crate-type=cdylib", "future.rs"]).current_dir(&project.root)).succeeds();
    project.root.join("libfuture.so")
}

/// The toolchain's LLVM under another name. With this preloaded, rustc looks as if LLVM were linked into it.
fn hidden_llvm(project: &Project) -> PathBuf {
    let sysroot = Outcome::of(Command::new("rustc").arg("--print=sysroot"));
    let files = fs::read_dir(Path::new(sysroot.text.trim()).join("lib")).unwrap().map(|file| file.unwrap());
    let llvm = files.filter(|file| file.file_name().to_string_lossy().starts_with("libLLVM.so"));
    let hidden = project.root.join("libhidden.so");
    fs::copy(llvm.map(|file| file.path()).next().unwrap(), &hidden).unwrap();
    hidden
}

#[test]
fn without_a_usable_llvm_the_cpu_policies_work_and_cuda_says_why() {
    let mut project = Project::new("no_llvm", "");
    let each_policy = "for on in [Auto::of(&Seq), Auto::of(&Par), Auto::of(&Sim::new())] {
        print!(\"{} \", reduce(&on, 0..5, 0, op::plus)?);
    }
    let items";
    project.write("src/main.rs", &program("|i| i * 2").replace("let items", each_policy));
    let (absent, future, hidden) = (project.root.join("absent.so"), future_llvm(&project), hidden_llvm(&project));
    let cases = [
        ("", absent.to_str().unwrap(), "cannot open shared object"),
        ("", "libm.so.6", "it is not LLVM"),
        ("", future.to_str().unwrap(), "it is version 99, and this Scramjet knows versions up to"),
        (hidden.to_str().unwrap(), "", "this Rust toolchain has no shared LLVM"),
    ];
    for (preloaded, named, why) in cases {
        let outcome = project.set("LD_PRELOAD", preloaded).set("SCRAMJET_LLVM", named).cargo("run");
        outcome.succeeds().says("10 10 10 sum 90").says("built without GPU code").says(why);
    }
    fs::remove_file(hidden).unwrap();
}
