//! The tables of `docs/porting.md` are whole, and agree with the API.

use crate::names;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

pub const GUIDE: &str = include_str!("../../docs/porting.md");

const SECTIONS: [&str; 7] =
    ["Algorithms", "Iterators", "Containers", "Policies", "Random numbers", "CUB", "`cuda::std`"];

/// Each C++ name in a section's table, with the Rust names beside it.
fn entries(section: &str) -> Vec<(&'static str, Vec<&'static str>)> {
    let (_, text) = GUIDE.split_once(&format!("\n## {section}\n")).unwrap();
    let rows = text.lines().take_while(|line| !line.starts_with("## ")).filter(|line| line.starts_with("| `"));
    rows.flat_map(|row| {
        let mut cells = row.split('|').skip(1).map(|cell| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>());
        let (theirs, ours) = (cells.next().unwrap(), cells.next().unwrap());
        theirs.into_iter().map(move |name| (name, ours.clone()))
    })
    .collect()
}

pub fn algorithms() -> Vec<(&'static str, Vec<&'static str>)> {
    entries("Algorithms")
}

/// As [`entries`], with whole names. In the table, a name with no struct has that of the name before it.
fn cubs_entry_points() -> Vec<(String, Vec<&'static str>)> {
    let mut owner = "";
    let whole = |(name, ours): (&'static str, _)| {
        let function;
        (owner, function) = name.split_once("::").unwrap_or((owner, name));
        (format!("cub::{owner}::{function}"), ours)
    };
    entries("CUB").into_iter().map(whole).collect()
}

/// The entry points in one of CUB's headers. They return `cudaError_t`, and unlike the helpers beside them have a name
/// that starts with a capital and does not end in `NoNVTX`.
fn declared_in(header: &str) -> Vec<String> {
    let code = header.lines().map(|line| line.split("//").next().unwrap());
    let words = Vec::from_iter(code.flat_map(str::split_whitespace));
    let (mut owner, mut names) = ("", Vec::new());
    for pair in words.windows(2) {
        match (pair[0], pair[1].split_once('(')) {
            ("struct" | "class", None) if pair[1].starts_with("Device") => owner = pair[1],
            ("cudaError_t", Some((name, _))) if name.starts_with(char::is_uppercase) && !name.ends_with("NoNVTX") => {
                names.push(format!("cub::{owner}::{name}"));
            }
            _ => {}
        }
    }
    names
}

#[test]
#[ignore = "needs CUB's headers in the folder that CCCL_INCLUDE names"]
fn all_of_cubs_entry_points_are_listed_once() {
    let include = std::env::var_os("CCCL_INCLUDE").expect("CCCL_INCLUDE should name the folder that holds cub/");
    let paths = fs::read_dir(Path::new(&include).join("cub/device")).unwrap().map(|entry| entry.unwrap().path());
    let mut declared = BTreeSet::new();
    for header in paths.filter(|path| path.is_file()) {
        let names = declared_in(&source(&header));
        assert!(!names.is_empty(), "no entry point was found in {}", header.display());
        declared.extend(names);
    }
    let listed = BTreeSet::from_iter(cubs_entry_points().into_iter().map(|(name, _)| name));
    let on_one_side = Vec::from_iter(declared.symmetric_difference(&listed));
    assert!(on_one_side.is_empty(), "only the headers or only the table have {on_one_side:?}");
    assert_eq!(listed.len(), cubs_entry_points().len(), "a name is listed twice");
}

/// The differential test shows that these names are Thrust's.
#[test]
fn all_of_thrusts_algorithms_are_listed_once() {
    let names: BTreeSet<&str> = algorithms().iter().map(|(name, _)| *name).collect();
    assert_eq!((algorithms().len(), names.len()), (92, 92));
}

#[test]
fn every_rust_name_is_public() {
    for section in SECTIONS {
        let entries = entries(section);
        assert!(!entries.is_empty(), "{section} has no table");
        for (theirs, ours) in entries {
            assert!(!ours.is_empty(), "`{theirs}` has no counterpart");
            for name in ours {
                assert!(names::is_public(name), "`{name}` is not in names.rs");
            }
        }
    }
}

#[test]
fn every_algorithm_is_an_alias_of_a_counterpart() {
    let source = source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let thrusts = algorithms().into_iter().map(|(name, ours)| (format!("thrust::{name}"), ours));
    for (theirs, ours) in thrusts.chain(cubs_entry_points()) {
        let aliased: Vec<&str> = (source.split(&format!("alias = \"{theirs}\"")).skip(1))
            .filter_map(|after| after.split_once("fn ")?.1.split(['<', '(']).next())
            .collect();
        let named = ours.iter().any(|name| aliased.contains(&name.rsplit("::").next().unwrap()));
        assert!(named, "`{theirs}` is an alias of {aliased:?}, and of none of {ours:?}");
    }
}

fn source(path: &Path) -> String {
    if path.is_dir() {
        fs::read_dir(path).unwrap().map(|entry| source(&entry.unwrap().path())).collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}
