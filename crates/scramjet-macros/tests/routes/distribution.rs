//! Scramjet as it reaches users: from a git URL, and from `.crate` files. Each builds it afresh.

use crate::project::{Outcome, Project, repository, scratch};
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PACKAGES: [&str; 5] = ["scramjet", "scramjet-kernels", "scramjet-macros", "scramjet-ptx", "scramjet-sim"];

#[test]
#[ignore = "slow, and builds the last commit of a git checkout"]
fn from_a_git_url() {
    let head = Outcome::of(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(repository()));
    let project = Project::with_dependencies("from_git", "");
    project.write("src/main.rs", &fs::read_to_string(repository().join("examples/quick_start.rs")).unwrap());
    let (url, head) = (format!("file://{}", repository().display()), head.succeeds().text.trim());
    project.cargo(&format!("add scramjet --git {} --rev {head}", url.replace(' ', "%20"))).succeeds();
    for command in ["run", "run --release"] {
        _ = fs::remove_dir_all(project.root.join("ptx"));
        project.cargo(command).succeeds().says("all results are right");
        assert!(project.ptx("from_git").iter().any(|ptx| ptx.contains(".entry SetOperation_")));
    }
}

/// A folder with the contents of each `.crate` file.
fn unpacked() -> PathBuf {
    let folder = scratch().join("packed");
    _ = fs::remove_dir_all(&folder);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["package", "--workspace", "--no-verify", "--allow-dirty", "--target-dir"]).arg(&folder);
    Outcome::of(cargo.current_dir(repository())).succeeds().does_not_say("ignoring example");
    for name in PACKAGES {
        let file = format!("package/{name}-{VERSION}.crate");
        Outcome::of(Command::new("tar").args(["--extract", "--touch", "--file", &file]).current_dir(&folder))
            .succeeds();
    }
    folder
}

/// It runs the README's first command, with the program and the texts that the package holds.
#[test]
#[ignore = "slow"]
fn from_crate_files() {
    let folder = unpacked();
    let package = |name: &str| folder.join(format!("{name}-{VERSION}"));
    let read = |file: &str| fs::read_to_string(package("scramjet").join(file)).unwrap();
    let mut manifest = format!("scramjet = \"={VERSION}\"\nencoding_rs = \"0.8\"\nlexopt = \"0.3\"\n");
    manifest += "bytesize = \"2\"\nindicatif = { version = \"0.18\", default-features = false }\n";
    manifest += &format!(
        "[[bin]]\nname = \"from_crates\"\npath = {:?}\n",
        package("scramjet").join("examples/new_words/main.rs")
    );
    manifest += "[patch.crates-io]\n";
    manifest.extend(PACKAGES.map(|name| format!("{name} = {{ path = {:?} }}\n", package(name))));
    let project = Project::with_dependencies("from_crates", &manifest);

    let readme = read("README.md");
    let files =
        readme.lines().find_map(|line| line.strip_prefix("cargo run --release --example new_words -- ")).unwrap();
    let words = |file: &str| -> BTreeSet<String> {
        let text = read(file);
        project.write(file, &text);
        text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).map(|word| format!("{word}\n")).collect()
    };
    let (old, new) = files.split_once(' ').unwrap();
    let expected: String = words(new).difference(&words(old)).map(String::as_str).collect();

    let outcome = project.cargo(&format!("run -- {files}"));
    // What went to the standard error stream comes last.
    assert!(
        outcome.succeeds().text.strip_prefix(&expected).is_some_and(|log| log.starts_with(' ')),
        "{}",
        outcome.text
    );
    assert!(project.ptx("from_crates").iter().any(|ptx| ptx.contains(".entry SetOperation_")));
}
