//! What cannot run on a GPU fails the build, with its place and a fix.

use crate::project::Project;

const SOURCE: &str = include_str!("sources/refused.rs");

/// Each line of the source that ends in `// a | b` has an error that names it and says `a` and `b`. There is no other.
fn check(project: &Project, source: &str, command: &str) {
    let outcome = project.write("src/main.rs", source).cargo(command);
    let errors = outcome.fails().text.split("\nerror").skip(1).filter(|error| !error.contains("could not compile `"));
    let mut errors: Vec<&str> = errors.collect();
    for (index, line) in source.lines().enumerate() {
        let Some((_, expected)) = line.split_once("; // ") else { continue };
        let place = format!("at src/main.rs:{},", index + 1);
        let is_it = |error: &&str| error.contains(&place) && expected.split(" | ").all(|words| error.contains(words));
        assert!(errors.iter().any(is_it), "no error {place} says `{expected}`:\n{}", outcome.text);
        errors.retain(|error| !is_it(error));
    }
    assert!(errors.is_empty(), "unexpected:\n{}", errors.join("\n"));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn in_a_debug_build() {
    check(&Project::new("refused_debug", ""), SOURCE, "build");
}

/// rustc has then inlined most closures before the lowering sees them.
#[test]
#[cfg(target_arch = "x86_64")]
fn in_a_release_build() {
    check(&Project::new("refused_release", "[profile.release]\nlto = \"thin\""), SOURCE, "build --release");
}

/// Each call through a pointer gets a copy of every function that it might reach.
#[test]
fn a_kernel_that_would_take_minutes_to_compile() {
    check(&Project::new("refused_formatting", ""), include_str!("sources/formatting.rs"), "build");
}

/// A kernel of a library has lost its calls of `cuda_std` in one build, and never had the stand-in's in the other.
#[test]
fn kernels_of_ones_own_and_of_rust_cuda() {
    let (cuda_std, source) = ("cuda_std = \"0.2.2\"", include_str!("sources/own_kernels.rs"));
    let more = format!("{cuda_std}\nelsewhere = {{ path = \"elsewhere\" }}\n[profile.release]\nlto = \"thin\"");
    let project = Project::new("refused_own", &more);
    project.library("elsewhere", cuda_std, "#[inline] pub fn own_index() -> u32 { cuda_std::thread::thread_idx_y() }");
    for command in ["build", "build --release"] {
        check(&project, source, command);
    }
}
