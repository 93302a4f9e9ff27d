//! Runs the calling test again, as the processes of a job on this machine's loopback.

#![allow(dead_code, reason = "each test program uses a part")]

use std::process::{Command, Output};

/// It is set in those processes.
const CHILD: &str = "SCRAMJET_TEST_CHILD";
/// A job that takes longer is taken to hang, and is ended with this status.
const SECONDS: &str = "280";
pub const HUNG: i32 = 124;

/// What the test that started this process has passed to it, if one has.
pub fn as_child() -> Option<String> {
    std::env::var(CHILD).ok()
}

/// The command for a child, which `launcher` starts if it is not empty.
pub fn child(launcher: &[&str], passed: &str) -> Command {
    let mut command = Command::new("timeout");
    command.arg(SECONDS).args(launcher).arg(std::env::current_exe().unwrap()).env(CHILD, passed);
    command.args([std::thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"]);
    command
}

pub fn under_mpiexec(ranks: usize, passed: &str) -> Output {
    let local = "mpiexec --allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo";
    // Jobs that start at once would race to make Open MPI's folder.
    let (folder, line) =
        (tempfile::tempdir().unwrap(), format!("{local} --bind-to none --mca mpi_yield_when_idle 1 -n {ranks}"));
    child(&Vec::from_iter(line.split(' ')), passed).env("TMPDIR", folder.path()).output().unwrap()
}

pub fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

/// That the test has run and passed in so many processes.
#[track_caller]
pub fn assert_passed(output: &Output, processes: usize) {
    assert!(output.status.success() && said(output).matches("1 passed").count() == processes, "{}", said(output));
}

/// Ends it with no chance to tell the other ranks.
pub fn kill_this_process() {
    Command::new("sh").args(["-c", &format!("kill -9 {}", std::process::id())]).status().unwrap();
}
