//! The README and the docs: their programs are tested, and their commands and links name what exists.

use crate::project::repository;
use std::fs;
use std::path::PathBuf;

/// The path and the text of each page.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|file| file.unwrap().path());
    let paths =
        docs.filter(|path| path.extension().is_some_and(|kind| kind == "md")).chain([repository().join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_rust_program_is_a_doctest() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let others = read("examples/rust_cuda/src/lib.rs") + &read("crates/scramjet-cluster/src/lib.rs");
    let library = read("src/lib.rs") + &others.replace("../../../", "../");
    for (path, text) in pages().iter().filter(|(_, text)| text.contains("```rust")) {
        let included = format!("include_str!(\"../{}\")", path.strip_prefix(repository()).unwrap().display());
        assert!(library.contains(&included), "lib.rs lacks {included}");
        assert!(!text.contains("```rust,ignore"), "{} has a program that is not compiled", path.display());
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (path, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let is_it = |line: &str| {
                let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
            };
            let found = file.exists() && (anchor.is_empty() || fs::read_to_string(file).unwrap().lines().any(is_it));
            assert!(found, "{} links to {target}", path.display());
        }
    }
}

#[test]
fn every_command_names_a_target_that_exists() {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let output =
        cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(repository()).output().unwrap();
    let metadata = String::from_utf8(output.stdout).unwrap();
    for (path, text) in pages() {
        let words: Vec<_> = text.split(|c: char| c.is_whitespace() || c == '`').collect();
        for pair in words.windows(2) {
            // Capitals stand for a name.
            let is_target = matches!(pair[0], "--example" | "--bin" | "--test") && pair[1].contains(char::is_lowercase);
            let found = metadata.contains(&format!("\"name\":\"{}\",\"src_path\"", pair[1]));
            assert!(!is_target || found, "{} has `{}`", path.display(), pair.join(" "));
        }
    }
}

#[test]
fn every_assumption_about_toolchains_names_a_test_that_exists() {
    fn sources(folder: PathBuf) -> String {
        let read =
            |path: PathBuf| if path.is_dir() { sources(path) } else { fs::read_to_string(path).unwrap_or_default() };
        fs::read_dir(folder).unwrap().map(|file| read(file.unwrap().path())).collect()
    }
    let folders = ["tests", "crates/scramjet-macros", "crates/scramjet-ptx"];
    let code = folders.map(|folder| sources(repository().join(folder))).concat();
    let page = fs::read_to_string(repository().join("docs/toolchains.md")).unwrap();
    let rows = page.split_once("## What Scramjet assumes").unwrap().1.lines().filter(|line| line.contains("` |"));
    for row in rows {
        let names = row.rsplit(" | ").next().unwrap().split('`').skip(1).step_by(2);
        // A test is a function, or an entry of a corpus.
        let is_test = |name: &str| code.contains(&format!("fn {name}(")) || code.contains(&format!("\n    {name}: "));
        let exists = |name: &str| is_test(name.rsplit("::").next().unwrap()) || repository().join(name).is_file();
        assert!(names.clone().next().is_some() && names.clone().all(exists), "{row}");
    }
}
