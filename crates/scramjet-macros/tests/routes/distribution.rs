//! Scramjet as it reaches users: from a git URL, and from `.crate` files. Each builds it afresh, twice.

use crate::project::{Outcome, Project, repository, scratch};
use std::fs;
use std::process::Command;

const PACKAGES: [&str; 5] = ["scramjet", "scramjet-kernels", "scramjet-macros", "scramjet-ptx", "scramjet-sim"];

fn runs_in_both_profiles(project: &Project, name: &str) {
    project.write("src/main.rs", &fs::read_to_string(repository().join("examples/quick_start.rs")).unwrap());
    for command in ["run", "run --release"] {
        _ = fs::remove_dir_all(project.root.join("ptx"));
        project.cargo(command).succeeds().says("all results are right");
        assert!(project.ptx(name).iter().any(|ptx| ptx.contains(".entry SetOperation_")));
    }
}

#[test]
#[ignore = "slow, and builds the last commit of a git checkout"]
fn from_a_git_url() {
    let head = Outcome::of(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(repository()));
    let entry = format!(
        "scramjet = {{ git = \"file://{}\", rev = {:?} }}",
        repository().display(),
        head.succeeds().text.trim()
    );
    runs_in_both_profiles(&Project::with_dependencies("from_git", &entry), "from_git");
}

#[test]
#[ignore = "slow"]
fn from_crate_files() {
    let packed = scratch().join("packed");
    _ = fs::remove_dir_all(&packed);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["package", "--no-verify", "--allow-dirty", "--target-dir"]).arg(&packed).current_dir(repository());
    Outcome::of(cargo.args(PACKAGES.map(|name| format!("--package={name}")))).succeeds();

    let version = env!("CARGO_PKG_VERSION");
    let mut manifest = format!("scramjet = \"={version}\"\n[patch.crates-io]\n");
    for name in PACKAGES {
        let file = format!("package/{name}-{version}.crate");
        Outcome::of(Command::new("tar").args(["--extract", "--touch", "--file", &file]).current_dir(&packed))
            .succeeds();
        manifest += &format!("{name} = {{ path = {:?} }}\n", packed.join(format!("{name}-{version}")));
    }
    runs_in_both_profiles(&Project::with_dependencies("from_crates", &manifest), "from_crates");
}
