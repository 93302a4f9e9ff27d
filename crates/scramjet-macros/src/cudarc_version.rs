//! Tells the user when Scramjet's default feature takes the choice of cudarc's CUDA version from another crate.
//!
//! cudarc prefers a named version to that of `nvcc`, and Cargo gives all of its users the same features. The default
//! names one all the same, because cudarc does not build at all under an `nvcc` that it does not know.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The version that the default feature names.
const PINNED: &str = "12.2";

/// The warning, if another crate uses Scramjet's cudarc, and could have had the version of `nvcc`.
pub fn conflict() -> Option<String> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let lock = package.ancestors().find_map(|folder| fs::read_to_string(folder.join("Cargo.lock")).ok())?;
    let user = other_user(&lock)?;
    let installed = nvcc_version().filter(|version| version != PINNED)?;
    Some(format!(
        "Scramjet's default feature builds cudarc for CUDA {PINNED}, for `{user}` too, although `nvcc` is {installed}\n  \
         note: set `default-features = false` on Scramjet, to leave the choice of the version to `{user}`"
    ))
}

/// A package in a `Cargo.lock` that depends on the same cudarc as Scramjet does.
fn other_user(lock: &str) -> Option<&str> {
    let users = lock.split("[[package]]").filter_map(|package| {
        let name = package.lines().find_map(|line| line.strip_prefix("name = "))?.trim_matches('"');
        // A dependency is listed with its version if the file has more than one.
        let mut dependencies = package.lines().filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\","));
        Some((name, dependencies.find(|entry| entry.split(' ').next() == Some("cudarc"))?))
    });
    let (_, ours) = users.clone().find(|&(name, _)| name == "scramjet")?;
    users.into_iter().find(|&(name, theirs)| name != "scramjet" && theirs == ours).map(|(name, _)| name)
}

fn nvcc_version() -> Option<String> {
    let said = String::from_utf8(Command::new("nvcc").arg("--version").output().ok()?.stdout).ok()?;
    Some(said.split_once(", release ")?.1.split_once(',')?.0.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_user_of_the_same_cudarc_counts() {
        let package = |name, on| format!("[[package]]\nname = \"{name}\"\ndependencies = [\n \"{on}\",\n]\n\n");
        let apart = package("old", "cudarc 0.17.0") + &package("scramjet", "cudarc 0.19.10");
        assert_eq!(super::other_user(&apart), None);
        assert_eq!(super::other_user(&(apart + &package("new", "cudarc 0.19.10"))), Some("new"));
    }
}
