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
    for (theirs, ours) in algorithms() {
        let aliased: Vec<&str> = (source.split(&format!("alias = \"thrust::{theirs}\"")).skip(1))
            .filter_map(|after| after.split_once("fn ")?.1.split(['<', '(']).next())
            .collect();
        let named = ours.iter().any(|name| aliased.contains(&name.rsplit("::").next().unwrap()));
        assert!(named, "`thrust::{theirs}` is an alias of {aliased:?}, and of none of {ours:?}");
    }
}

fn source(path: &Path) -> String {
    if path.is_dir() {
        fs::read_dir(path).unwrap().map(|entry| source(&entry.unwrap().path())).collect()
    } else {
        fs::read_to_string(path).unwrap()
    }
}
