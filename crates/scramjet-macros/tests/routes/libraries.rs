//! Programs of several crates.

use crate::project::{Outcome, Project, by_path, program, scratch};
use std::fs::{self, File};
use std::process::Command;
use std::time::Duration;

/// A program whose closure calls into a dependency of a dependency, which reads a static.
fn with_helpers(name: &str, more: &str) -> Project {
    let project = Project::new(name, &format!("middle = {{ path = \"middle\" }}\n{more}"));
    let middle = "#[inline] pub fn scale(i: usize) -> usize { deep::scale(i) } pub use deep::{COUNT, NAMES, ONES};";
    project.library("middle", "deep = { path = \"../deep\" }", middle).library("deep", "", &deep(80021));
    project.write("src/main.rs", &program("|i| middle::scale(i)"));
    project
}

fn deep(factor: u32) -> String {
    format!(
        "pub static ONES: [usize; 2] = [1, 1];
         pub static NAMES: [&str; 2] = [\"a\", \"b\"];
         pub static COUNT: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
         #[inline(never)] pub fn scale(i: usize) -> usize {{ i * ONES[i % 2] * {factor} }}"
    )
}

#[test]
fn a_dependency_without_bitcode_is_refused_with_both_fixes() {
    let reads = ["ONES[i % 2]", "NAMES[i % 2].len()", "COUNT.load(std::sync::atomic::Ordering::Relaxed)"];
    let calls = reads.map(|read| format!("collect(&Auto::new(), tabulated(2, |i| i + middle::{read}))?;")).concat();
    let source = program(&format!("{{ {calls} |i| middle::scale(i) }}"));
    let outcome = with_helpers("no_bitcode", "").write("src/main.rs", &source).cargo("build");
    outcome.fails().says("it uses `deep::scale`, whose code is in another crate").says("at src/main.rs:12");
    outcome.says("#[inline]").says("lto = \"thin\"").says("-Cembed-bitcode=yes");
    outcome.says("`deep::ONES`, whose value is in another").says("`deep::NAMES`, whose value is in another");
    outcome.says("`deep::COUNT`, a mutable or thread-local static");
}

#[test]
fn a_release_build_with_lto_takes_a_dependency_from_this_build_only() {
    let project = with_helpers("with_lto", "[profile.release]\nlto = \"thin\"");
    project.cargo("run --release").ran_with(80021);
    assert!(project.lowered("with_lto", 80021));

    project.library("deep", "", &deep(80039)).cargo("run --release").ran_with(80039);
    assert!(project.lowered("with_lto", 80039) && !project.lowered("with_lto", 80021));
}

/// The library starts to build as soon as `deep` has metadata, before it has an rlib. That rlib counts for coverage.
#[test]
fn a_build_with_a_target_and_embedded_bitcode_waits_for_a_dependency() {
    let mut project = with_helpers("embedded", "");
    let closure = "|i| middle::scale(i) * middle::NAMES[i % 2].len() + (i as f64).sin() as usize";
    let source = program(closure).replace("fn main", "pub fn main");
    project.write("src/lib.rs", &source).write("src/main.rs", "fn main() { embedded::main().unwrap() }");
    let host = Outcome::of(Command::new(env!("CARGO")).arg("-vV")).text;
    let host = host.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    let run = format!("run --target {host}");
    project.set("RUSTFLAGS", "-Cembed-bitcode=yes -Cinstrument-coverage").cargo(&run).ran_with(80021);
    assert!(project.lowered("embedded", 80021));
    assert!(project.ptx("embedded").iter().all(|ptx| !ptx.contains("__prof")));

    // A hit in sccache may leave a finished rlib older than its metadata.
    let files = fs::read_dir(scratch().join(format!("target/{host}/debug/deps"))).unwrap();
    let files = files.map(|file| file.unwrap().path());
    for rmeta in
        files.filter(|path| path.to_str().is_some_and(|path| path.contains("/libdeep-") && path.ends_with(".rmeta")))
    {
        let earlier = rmeta.metadata().unwrap().modified().unwrap() - Duration::from_millis(1);
        File::open(rmeta.with_extension("rlib")).unwrap().set_modified(earlier).unwrap();
    }
    project.write("src/lib.rs", &source).cargo(&run).ran_with(80021).does_not_say("Compiling deep");
}

const LIBRARY: &str = include_str!("sources/library.rs");

#[test]
fn a_library_brings_its_kernels_to_a_program_without_the_macro() {
    let project = Project::with_dependencies("plain_user", "tools = { path = \"tools\" }");
    project.library("tools", &format!("scramjet = {}", by_path()), LIBRARY);
    let main =
        "fn main() { println!(\"{:?} {}\", (tools::plain(), tools::inlined()), tools::generic(3u8).unwrap_err()) }";
    let outcome = project.write("src/main.rs", main).cargo("run");
    outcome.succeeds().says("(Ok([0, 80051]), Ok([0, 80071]))").says("to the crate that chooses its types");
    assert!(project.lowered("tools", 80051) && project.lowered("tools", 80071));
}

#[test]
fn a_generic_function_of_a_library_is_lowered_by_its_user() {
    let project = Project::new("generic_user", "tools = { path = \"tools\" }");
    project.library("tools", &format!("scramjet = {}", by_path()), LIBRARY);
    let main = "scramjet::kernels!(); fn main() { println!(\"{:?}\", (tools::generic(3u8), tools::generic(4u16))); }";
    project.write("src/main.rs", main).cargo("run").succeeds().says("(Ok([3, 80080]), Ok([4, 80081]))");
    assert!(project.lowered("generic_user", 80077));
}

/// Its kernels are those of an rlib, and those that it builds itself for a generic function of that rlib.
#[test]
fn a_cdylib_and_a_staticlib_register_their_kernels() {
    let manifest = "tools = { path = \"tools\" }\n[lib]\ncrate-type = [\"cdylib\", \"staticlib\"]";
    let project = Project::new("plugin", manifest);
    project.library("tools", &format!("scramjet = {}", by_path()), LIBRARY);
    let source = "mod apart { scramjet::kernels!(); } #[unsafe(no_mangle)] extern \"C\" fn second() -> usize {
        tools::plain().unwrap()[1] + tools::generic(3u8).unwrap()[1]
    }";
    project.write("src/lib.rs", source).cargo("build").succeeds();
    let user = Project::with_dependencies("plugin_user", "");
    user.write("src/main.rs", include_str!("sources/plugin_user.rs"));
    user.cargo("run").succeeds().says("second 160131");

    project.write("user.c", "long second(void); int main(void) { return second() != 160131; }");
    let archive = scratch().join("target/debug/libplugin.a");
    Outcome::of(Command::new("cc").arg("user.c").arg(archive).arg("-lm").current_dir(&project.root)).succeeds();
    Outcome::of(&mut Command::new(project.root.join("a.out"))).succeeds();
}
