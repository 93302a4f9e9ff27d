//! The layout of the source: layers point one way, and one thing has the same file name wherever it appears.

mod order;
mod source;

use order::Layers;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const LIBRARY: Layers = Layers {
    rows: &[
        "prelude kernels_macro",
        "__private",
        "streamed for_cluster",
        "plan iter counted block",
        "launch_kernel",
        "algorithm",
        "checked",
        "interop",
        "memory",
        "random",
        "policy",
        "range",
        "backend",
        "primitive",
        "driver",
        "base",
        "op",
    ],
    apart: &["backend::cpu", "backend::gpu"],
};

const KERNELS: Layers = Layers {
    rows: &[
        "runtime",
        "kernel probe",
        "block",
        "warp range random",
        "entry origin order",
        "thread aggregate integer fault",
        "Operator Plain Relation for_each_tuple",
    ],
    apart: &[],
};

const PRIMITIVES: [&str; 26] = [
    "expand",
    "find",
    "flat_select",
    "fold",
    "for_each",
    "gather",
    "group",
    "histogram",
    "judged",
    "launch",
    "least",
    "merge",
    "merge_sort",
    "partition",
    "radix_sort",
    "reduce",
    "reduce_by_key",
    "scan",
    "search",
    "segmented",
    "segmented_sort",
    "select",
    "set_operation",
    "shortened",
    "surveyed",
    "three_way",
];

fn path(from_root: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(from_root)
}

/// The files and folders in a folder, without extensions.
fn names_in(folder: &str) -> BTreeSet<String> {
    let entries = std::fs::read_dir(path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path().file_stem().unwrap().to_str().unwrap().into()).collect()
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn the_library_points_one_way() {
    assert_none(LIBRARY.faults(&path("src")));
}

/// Whether the other crates are there. Cargo adds this file to a `.crate`, which holds only one.
fn is_checkout() -> bool {
    !path("Cargo.toml.orig").exists()
}

#[test]
fn the_kernels_point_one_way() {
    if is_checkout() {
        assert_none(KERNELS.faults(&path("kernels-rs/src")));
    }
}

/// The order is the first column of the table in its `lib.rs`.
#[test]
fn the_lowering_points_one_way() {
    if is_checkout() {
        let folder = path("crates/scramjet-ptx/src");
        let root = std::fs::read_to_string(folder.join("lib.rs")).unwrap();
        let cells = root.lines().filter_map(|line| line.strip_prefix("//! | `")?.split(" |").next());
        let rows = Vec::from_iter(cells.map(|cell| cell.replace(['`', ','], "")));
        assert_none(Layers { rows: &Vec::from_iter(rows.iter().map(String::as_str)), apart: &[] }.faults(&folder));
    }
}

#[test]
fn a_primitive_has_the_same_file_name_in_each_layer() {
    let mut faults = Vec::new();
    for folder in ["src/primitive", "src/checked", "src/backend/cpu", "src/backend/gpu"] {
        let names = names_in(folder);
        faults.extend(
            PRIMITIVES.iter().filter(|&&name| !names.contains(name)).map(|name| format!("no {folder}/{name}.rs")),
        );
    }
    let unlisted =
        names_in("src/primitive").into_iter().filter(|name| name != "mod" && !PRIMITIVES.contains(&name.as_str()));
    faults.extend(unlisted.map(|name| format!("src/primitive/{name}.rs is not among `PRIMITIVES`")));
    assert_none(faults);
}

#[test]
fn the_tests_of_an_algorithm_have_the_name_of_its_file() {
    let mut faults = Vec::new();
    for (tests, code) in [
        ("tests/algorithms", "src/algorithm"),
        ("tests/search", "src/algorithm/search"),
        ("tests/segmented", "src/algorithm/segmented"),
    ] {
        let names = &names_in(tests) - &names_in(code);
        let strays = names.iter().filter(|&name| name != "main" && name != "all");
        faults.extend(strays.map(|name| format!("{tests}/{name} has no namesake in {code}")));
    }
    assert_none(faults);
}
