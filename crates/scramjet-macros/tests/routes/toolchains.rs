//! Toolchains that the lowering does not know, or on which it cannot run.

use crate::project::{Outcome, Project, program};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The LLVM that rustc has loaded.
fn own_llvm() -> PathBuf {
    let sysroot = Outcome::of(Command::new("rustc").arg("--print=sysroot"));
    let files = fs::read_dir(Path::new(sysroot.text.trim()).join("lib")).unwrap().map(|file| file.unwrap());
    files
        .filter(|file| file.file_name().to_string_lossy().starts_with("libLLVM.so"))
        .map(|file| file.path())
        .next()
        .unwrap()
}

/// Builds a library that calls itself LLVM 99. It is rustc's LLVM, but for the function that `changed` defines.
fn future_llvm(project: &Project, name: &str, changed: &str) -> String {
    let version = "fn LLVMGetVersion(major: &mut u32, _: &mut u32, _: &mut u32) { *major = 99 }";
    let source = [version, changed].map(|function| format!("#[no_mangle] extern \"C\" {function}")).concat();
    project.write(&format!("{name}.rs"), &source);
    let (mut rustc, llvm) = (Command::new("rustc"), own_llvm());
    rustc.args(["--crate-type=cdylib", &format!("{name}.rs")]).current_dir(&project.root);
    rustc.arg(format!("-Clink-arg=-Wl,--no-as-needed,{},-rpath,{}", llvm.display(), llvm.parent().unwrap().display()));
    Outcome::of(&mut rustc).succeeds();
    project.root.join(format!("lib{name}.so")).to_str().unwrap().into()
}

/// The toolchain's LLVM under another name. With this preloaded, rustc looks as if LLVM were linked into it.
fn hidden_llvm(project: &Project) -> PathBuf {
    let hidden = project.root.join("libhidden.so");
    fs::copy(own_llvm(), &hidden).unwrap();
    hidden
}

#[test]
fn a_newer_llvm_that_passes_the_probe_needs_no_setting() {
    let mut project = Project::new("newer_llvm", "");
    project.write("src/main.rs", &program("|i| i * 77003"));
    let newer = future_llvm(&project, "newer", "fn LLVMAnotherFunction() {}");
    project.set("SCRAMJET_LLVM", &newer).cargo("run").ran_with(77003);
    assert!(project.lowered("newer_llvm", 77003));
}

#[test]
fn without_a_usable_llvm_the_cpu_policies_work_and_cuda_says_why() {
    let mut project = Project::new("no_llvm", "");
    let each_policy = "for on in [Auto::of(&Seq), Auto::of(&Par), Auto::of(&Sim::new())] {
        print!(\"{} \", reduce(&on, 0..5, 0, op::plus)?);
    }
    let items";
    project.write("src/main.rs", &program("|i| i * 2").replace("let items", each_policy));
    let (absent, hidden) = (project.root.join("absent.so"), hidden_llvm(&project));
    let deaf = future_llvm(&project, "deaf", "fn LLVMParseCommandLineOptions() {}");
    let crashing = future_llvm(&project, "crashing", "fn LLVMRunPasses() { std::process::abort() }");
    let cases = [
        ("", absent.to_str().unwrap(), "cannot open shared object"),
        ("", "libm.so.6", "it is not LLVM"),
        ("", &deaf, "it is version 99, which this Scramjet does not know, and in a test kernel an array stayed in"),
        ("", &crashing, "in a test kernel it crashed. Update Scramjet"),
        (hidden.to_str().unwrap(), "", "this Rust toolchain has no shared LLVM"),
    ];
    for (preloaded, named, why) in cases {
        let outcome = project.set("LD_PRELOAD", preloaded).set("SCRAMJET_LLVM", named).cargo("run");
        outcome.succeeds().says("10 10 10 sum 90").says("built without GPU code").says(why);
        outcome.says("warning: `no_llvm` gets no GPU code");
    }
    fs::remove_file(hidden).unwrap();
}

/// The program denies warnings.
#[test]
fn a_build_without_gpu_code_warns_unless_the_setting_says_otherwise() {
    const SETTING: &str = "SCRAMJET_NO_GPU_CODE";
    let mut project = Project::new("warned", "");
    project.set("SCRAMJET_LLVM", "libm.so.6").write("src/main.rs", &program("|i| i"));
    let (cause, fix) = ("gets no GPU code: the LLVM at libm.so.6 cannot be used", "correct it or unset it");

    project.set(SETTING, "").cargo("build").succeeds().says(cause).says(fix).says("generated 1 warning");
    project.cargo("build").succeeds().says(cause).does_not_say("Compiling");
    project.set(SETTING, "allow").cargo("build").succeeds().does_not_say("warning");
    project.set(SETTING, "error").cargo("build").fails().says("error: `warned` gets no GPU code").says(fix);
    project.cargo("check").succeeds().does_not_say("GPU");
    project.set(SETTING, "deny").cargo("check").fails().says("is `deny`, but must be `error`, `warn` or `allow`");
}

/// The simulator's hook relies on this text to let the message of an abort through.
#[test]
fn a_panic_hook_can_tell_whether_the_panic_unwinds() {
    let source = r#"extern "C" fn cannot_unwind() { panic!() }
        fn main() { std::panic::set_hook(Box::new(|info| println!("{info:?}"))); cannot_unwind() }"#;
    let project = Project::with_dependencies("hooked", "");
    project.write("src/main.rs", source).cargo("run").fails().says("can_unwind: true").says("can_unwind: false");
}
