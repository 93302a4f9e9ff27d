//! Runs both benchmarks on a few thousand items, so that their cases and checks are tried without a GPU.

use std::collections::BTreeSet;
use std::process::Command;

/// Runs a benchmark, which checks its own results, and expects each case that it times to have a target.
fn run(program: &str, arguments: &[&str], targets: &str) {
    let output = Command::new(program).args(arguments).arg("--once").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let cases = |tsv: &str| -> BTreeSet<_> {
        tsv.lines().skip(1).map(|row| row.split('\t').next().unwrap().to_owned()).collect()
    };
    let (timed, wanted) = (cases(str::from_utf8(&output.stdout).unwrap()), cases(targets));
    assert!(!timed.is_empty() && timed.is_subset(&wanted), "timed {timed:?}, but the targets are for {wanted:?}");
}

#[test]
fn gpu_cases_are_right_in_the_simulator() {
    run(env!("CARGO_BIN_EXE_scramjet-bench"), &["--policy", "sim", "--sizes", "3001"], include_str!("../targets.tsv"));
}

#[test]
fn cpu_cases_agree_with_their_peers() {
    run(env!("CARGO_BIN_EXE_scramjet-bench-cpu"), &["--size", "100001"], include_str!("../targets-cpu.tsv"));
}
