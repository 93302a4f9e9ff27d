//! The command line of the compiler that is running the macro.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Options whose value may be the next argument, and what joins the two.
const TAKE_A_VALUE: [(&str, &str); 15] = [
    ("-C", "-C"),
    ("--codegen", "-C"),
    ("-L", "-L"),
    ("-Z", "-Z"),
    ("-o", "-o"),
    ("--cap-lints", "--cap-lints="),
    ("--color", "--color="),
    ("--crate-name", "--crate-name="),
    ("--crate-type", "--crate-type="),
    ("--emit", "--emit="),
    ("--error-format", "--error-format="),
    ("--extern", "--extern="),
    ("--json", "--json="),
    ("--out-dir", "--out-dir="),
    ("--target", "--target="),
];

/// A run of rustc, or of a tool that is built on it.
pub struct Invocation {
    pub compiler: PathBuf,
    /// With argument files read, `-C x` as `-Cx`, and `--out-dir x` as `--out-dir=x`.
    pub arguments: Vec<String>,
}

impl Invocation {
    pub fn current() -> Self {
        let arguments = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into());
        Self::new(env::current_exe().unwrap_or_default(), arguments)
    }

    pub fn new(compiler: PathBuf, given: impl Iterator<Item = String>) -> Self {
        let read = |argument: String| match argument.strip_prefix('@').and_then(|path| fs::read_to_string(path).ok()) {
            Some(text) => text.lines().map(String::from).collect(),
            None => vec![argument],
        };
        let (mut given, mut arguments) = (given.flat_map(read), Vec::new());
        while let Some(argument) = given.next() {
            let joined = TAKE_A_VALUE.iter().find(|(option, _)| *option == argument).map(|&(_, joined)| joined);
            arguments.push(match (joined, &*argument) {
                (Some(joined), _) => format!("{joined}{}", given.next().unwrap_or_default()),
                (None, "--sysroot") => format!("--sysroot={}", given.next().unwrap_or_default()),
                (None, "-O") => "-Copt-level=3".into(),
                (None, "-g") => "-Cdebuginfo=2".into(),
                (None, _) => {
                    argument.strip_prefix("--codegen=").map(|option| format!("-C{option}")).unwrap_or(argument)
                }
            });
        }
        Self { compiler, arguments }
    }

    /// What follows `option` in each argument that starts with it.
    pub fn values<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.arguments.iter().filter_map(move |argument| argument.strip_prefix(option))
    }

    /// The last of them, which is the one that counts.
    pub fn value<'a>(&'a self, option: &'a str) -> Option<&'a str> {
        self.values(option).last()
    }

    pub fn crate_name(&self) -> &str {
        let source = || self.arguments.iter().find_map(|argument| argument.strip_suffix(".rs")?.rsplit('/').next());
        self.value("--crate-name=").or_else(source).unwrap_or("main")
    }

    /// The folder that the compiler writes to.
    pub fn output_folder(&self) -> &Path {
        let beside_output = || Path::new(self.value("-o")?).parent();
        self.value("--out-dir=").map(Path::new).or_else(beside_output).unwrap_or(Path::new(""))
    }

    /// Whether it makes machine code, which `cargo check`, clippy, `cargo doc`, Miri and editors do not.
    pub fn generates_code(&self) -> bool {
        let tool = self.compiler.file_stem().unwrap_or_default();
        let links = match self.value("--emit=") {
            Some(_) => self.values("--emit=").flat_map(|kinds| kinds.split(',')).any(|kind| kind.starts_with("link")),
            None => tool == "rustc",
        };
        links && tool != "miri" && tool != "rustdoc"
    }

    /// Why a run that generates code can get none for the GPU, and what to do about it.
    pub fn obstacle(&self) -> Option<&'static str> {
        let is_supported = |target: &str| {
            target.contains("-linux-")
                && !target.contains("-android")
                && target.split('-').next().is_some_and(|cpu| matches!(cpu, "x86_64" | "aarch64"))
        };
        let host_is_supported = cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));
        if !host_is_supported || !self.value("--target=").is_none_or(is_supported) {
            Some(
                "Scramjet builds GPU code only on and for Linux, on x86-64 or AArch64. To use a GPU, build and run \
                 there; on Windows, in WSL 2",
            )
        } else if self.arguments.iter().any(|argument| argument == "-") {
            Some(
                "its source came from standard input, which cannot be read twice. A doctest has GPU code only when \
                 it is merged with the others, as in edition 2024",
            )
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(tool: &str, line: &str) -> Invocation {
        Invocation::new(tool.into(), line.split(' ').map(String::from))
    }

    #[test]
    fn every_spelling_of_an_option_reads_alike() {
        for line in
            ["-C opt-level=3", "-Copt-level=3", "--codegen opt-level=3", "--codegen=opt-level=3", "-Copt-level=1 -O"]
        {
            assert_eq!(of("rustc", line).value("-Copt-level="), Some("3"), "{line}");
        }
    }

    #[test]
    fn only_runs_that_make_a_linux_program_do_the_work() {
        let works = |tool, line| of(tool, line).generates_code() && of(tool, line).obstacle().is_none();
        assert!(works("rustc", "a.rs --emit=dep-info,link") && works("rustc", "a.rs"));
        assert!(works("rustc", "a.rs --target aarch64-unknown-linux-gnu"));
        assert!(!works("rustc", "a.rs --emit dep-info,metadata") && !works("clippy-driver", "a.rs --emit=metadata"));
        assert!(!works("rustdoc", "a.rs") && !works("miri", "a.rs --emit=link") && !works("rustc", "-"));
        for target in ["x86_64-pc-windows-gnu", "i686-unknown-linux-gnu", "aarch64-linux-android"] {
            let run = of("rustc", &format!("a.rs --target {target}"));
            assert!(run.generates_code() && run.obstacle().is_some_and(|why| why.contains("only on and for Linux")));
        }
    }
}
