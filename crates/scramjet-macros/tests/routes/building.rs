//! One crate, built in different ways.

use crate::project::{Project, by_path, program, scratch};
use std::fs;

#[test]
fn an_edit_reaches_the_gpu_code_and_an_unchanged_crate_is_not_rebuilt() {
    let mut project = Project::new("edited", "");
    project.write("src/main.rs", &program("|i| i * 70001")).cargo("run").ran_with(70001);
    assert!(project.lowered("edited", 70001));
    project.cargo("build").succeeds().does_not_say("Compiling");

    project.write("src/main.rs", &program("|i| i * 70003")).cargo("run").ran_with(70003);
    assert!(project.lowered("edited", 70003) && !project.lowered("edited", 70001));

    let elsewhere = project.root.join("elsewhere");
    project.set("SCRAMJET_DUMP", elsewhere.to_str().unwrap()).cargo("build").succeeds();
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), project.ptx("edited").len());
}

#[test]
fn the_cache_outlasts_moved_lines_and_renamed_functions() {
    let project = Project::new("cached", "");
    let source = program("|i| scale(i)") + "fn scale(i: usize) -> usize { i * 70009 }";
    project.write("src/main.rs", &source).cargo("run").ran_with(70009);

    // A comment added to the cache's copy shows where the next build takes its PTX from.
    let folders = fs::read_dir(scratch().join("target/debug/deps")).unwrap().map(|entry| entry.unwrap().path());
    for entry in folders.flat_map(|folder| fs::read_dir(folder.join("ptx"))).flatten() {
        let path = entry.unwrap().path();
        if let Some(text) = fs::read_to_string(&path).ok().filter(|text| text.contains(" 70009;")) {
            fs::write(path, text.replace("\n.version", "\n// from the cache\n.version")).unwrap();
        }
    }
    project.write("src/main.rs", &format!("\n\n{}", source.replace("scale", "grow"))).cargo("run").ran_with(70009);
    assert!(project.ptx("cached").iter().all(|ptx| ptx.contains("// from the cache")));
    assert!(project.lowered("cached", 70009));
}

#[test]
fn the_dependency_may_be_renamed_and_the_macro_called_twice() {
    let entry = by_path().replace('}', ", package = \"scramjet\" }");
    let project = Project::with_dependencies("renamed", &format!("jet = {entry}"));
    let source = program("|i| i * 70019").replace("scramjet::", "jet::") + "mod other { jet::kernels!(); }";
    project.write("src/main.rs", &source).cargo("run").ran_with(70019);
    assert!(project.lowered("renamed", 70019));
}

#[test]
fn a_crate_without_the_macro_is_told_so_even_with_no_gpu() {
    let project = Project::new("forgetful", "");
    project.write("src/main.rs", &program("|i| i").replace("scramjet::kernels!();", ""));
    project.cargo("run").fails().says("add `scramjet::kernels!();` to the crate");
}

#[test]
fn checking_does_not_lower() {
    let project = Project::new("checked", "");
    project.write("src/main.rs", &program("|i| i * 3")).cargo("check").succeeds();
    assert!(project.ptx("checked").is_empty());
}

#[test]
fn arguments_may_come_from_a_file() {
    let mut project = Project::new("argument_file", "");
    project.set("__CARGO_TEST_FORCE_ARGFILE", "1").write("src/main.rs", &program("|i| i * 70039"));
    project.cargo("run").ran_with(70039);
    assert!(project.lowered("argument_file", 70039));
}

#[test]
fn coverage_does_not_reach_the_gpu_code() {
    let project = Project::new("covered", "");
    project.write("src/main.rs", &program("|i| i * 70051")).cargo("rustc -- -C instrument-coverage").succeeds();
    assert!(project.lowered("covered", 70051));
}

#[test]
fn an_ordinary_error_is_reported_once() {
    let project = Project::new("mistyped", "");
    let outcome = project.write("src/main.rs", &program("|i| i * missing")).cargo("build");
    outcome.fails().says("cannot find value `missing`").says("due to 1 previous error").does_not_say("second time");
}

#[test]
fn a_failure_of_only_the_second_compilation_is_shown() {
    let project = Project::new("twice", "");
    let trap = "const _: () = assert!(option_env!(\"SCRAMJET_SECOND_PASS\").is_none(), \"once only\");";
    project.write("src/main.rs", &(program("|i| i") + trap));
    project.cargo("build").fails().says("compiles this crate a second time").says("once only");
}

#[test]
fn merged_doctests_have_kernels() {
    let project = Project::new("documented", "");
    let example = |factor: u32| {
        format!(
            "//! ```\n//! use scramjet::prelude::*;\n//! scramjet::kernels!();\n\
             //! let items = collect(&Auto::new(), tabulated(2, |i| i * {factor}))?;\n\
             //! assert_eq!(items.to_vec()?, [0, {factor}]);\n//! # Ok::<(), scramjet::Error>(())\n//! ```\n"
        )
    };
    project.write("src/lib.rs", &(example(70061) + &example(70067))).cargo("test --doc").succeeds().says("2 passed");
    assert!(project.lowered("doctest_bundle_2024", 70061) && project.lowered("doctest_bundle_2024", 70067));
}

/// The stand-in for `ptxas` writes its first argument, and counts its runs.
#[test]
fn named_gpus_get_machine_code_and_an_edit_assembles_only_its_kernel() {
    let mut project = Project::new("assembled", "");
    let (tools, runs) = (project.root.join("tools"), project.root.join("runs"));
    let version = format!("{:?}", std::time::SystemTime::now());
    let script =
        format!("#!/bin/sh\n[ $1 = --version ] && exec echo '{version}'\necho >>{runs:?}\necho \"cubin$1\" >\"$4\"\n");
    let other_kernel = "#[used] static OTHER: fn(&scramjet::Auto) = |on| _ = scramjet::Vector::filled(on, 9, 1u16);";
    let program = |closure| program(closure) + other_kernel;
    project.write("tools/ptxas", &script).write("src/main.rs", &program("|i| i * 70039"));
    fs::set_permissions(tools.join("ptxas"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    project.set("PATH", &format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));

    project.set("SCRAMJET_GPUS", "h100").cargo("build").fails().says("SCRAMJET_GPUS has \"h100\"");
    project.set("SCRAMJET_GPUS", "sm_80, sm_90").cargo("run").ran_with(70039);
    let built = fs::read(scratch().join("target/debug/assembled")).unwrap();
    let built = String::from_utf8_lossy(&built);
    assert!(built.contains("cubin--gpu-name=sm_80") && built.contains("cubin--gpu-name=sm_90"));

    let first = fs::read(&runs).unwrap().len();
    project.write("src/main.rs", &format!("\n{}", program("|i| i * 70039"))).cargo("run").ran_with(70039);
    assert_eq!(fs::read(&runs).unwrap().len(), first);
    project.write("src/main.rs", &program("|i| i * 70051")).cargo("run").ran_with(70051);
    assert_eq!((first, fs::read(&runs).unwrap().len()), (4, 6));
}
