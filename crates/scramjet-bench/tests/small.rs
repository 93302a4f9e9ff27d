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

/// The name and the checksum of each program, at its least size.
#[cfg(feature = "programs")]
fn checksums(policy: &str, suite: Option<&str>) -> Vec<(String, String)> {
    let arguments = ["--policy", policy, "--log2-size", "10", "--once"].into_iter().chain(suite);
    let output = Command::new(env!("CARGO_BIN_EXE_scramjet-programs")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows = str::from_utf8(&output.stdout).unwrap().lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    rows.map(|row| (row[0].to_owned(), row[4].to_owned())).collect()
}

#[cfg(feature = "programs")]
#[test]
fn each_program_has_a_target_and_one_result_under_seq_and_par() {
    let (programs, kernels) = (include_str!("../targets-programs.tsv"), include_str!("../targets-kernels.tsv"));
    for (suite, targets, more) in [(None, programs, Some("steps")), (Some("--kernels"), kernels, None)] {
        let found = checksums("seq", suite);
        let wanted = targets.lines().skip(1).map(|row| row.split('\t').next().unwrap());
        itertools::assert_equal(found.iter().map(|(name, _)| name.as_str()), wanted.chain(more));
        assert_eq!(found, checksums("par", suite));
    }
}
