//! What the tests of the library and of the examples share.
//!
//! # Where a test goes
//!
//! A test is filed under the name of what it tests.
//!
//! - An algorithm's results are tested in the namesake of its file or folder in `src/algorithm`:
//!   `src/algorithm/scan.rs` in `tests/algorithms/scan.rs`. The folders `search` and `segmented` are programs beside
//!   `algorithms`, so that the three build side by side. What holds for several files of a folder is in its `all`.
//! - Any other promise or part of the API has one program, such as `safety`, `ranges`, `plans` or `interop`. A program
//!   takes seconds to build however little it holds, so look for one that fits before you add one.
//!
//! # How it is written
//!
//! [`under_every_policy!`] makes four tests of one function. [`for_any`] is the one way to run on generated inputs,
//! and [`for_all`] gives it the lengths at which kernels change their ways. `SCRAMJET_TEST_SMALL=1` shortens the
//! tests, for tools that slow kernels down.

#![allow(dead_code, unused_imports, unused_macros, reason = "each test program uses a part")]

mod case;
mod expect;
mod functions;
mod inputs;
mod layout;
mod property;

pub use case::*;
pub use expect::*;
pub use functions::*;
pub use inputs::*;
pub use layout::*;
pub use property::*;

use scramjet::{Auto, PolicyKind, Result};
use std::process::Command;
use std::sync::Mutex;

/// Makes the test `check::policy` of each named `fn(&Auto)` under each policy, or under those after `only`.
/// Through `Auto`, a function is compiled only once.
macro_rules! under_every_policy {
    (only $policies:tt: $($check:ident),+ $(,)?) => {
        $(crate::support::under_every_policy!(@module $policies $check);)+
    };
    ($($check:ident),+ $(,)?) => {
        crate::support::under_every_policy!(only [seq, par, sim, cuda]: $($check),+);
    };
    (@module [$($policy:ident),+] $check:ident) => {
        mod $check {
            $(crate::support::under_every_policy!(@policy $policy $check);)+
        }
    };
    (@policy cuda $check:ident) => {
        crate::support::under_every_policy!(@test cuda $check #[ignore = "needs a GPU"]);
    };
    (@policy $policy:ident $check:ident) => {
        crate::support::under_every_policy!(@test $policy $check);
    };
    (@test $policy:ident $check:ident $(#[$attribute:meta])?) => {
        #[test]
        $(#[$attribute])?
        fn $policy() -> impl std::process::Termination {
            super::$check(&crate::support::policy(stringify!($policy)))
        }
    };
}
pub(crate) use under_every_policy;

/// The policy of this name. With `SCRAMJET_TEST_SM_75=1`, the simulator has the limits of that GPU.
pub fn policy(name: &str) -> Auto {
    if name == "sim" && std::env::var_os("SCRAMJET_TEST_SM_75").is_some() {
        Auto::of(&scramjet::Sim::new().with_sm_75_limits())
    } else {
        name.parse().unwrap()
    }
}

/// Where a policy runs its work.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Host,
    Sim,
    Gpu,
}

pub fn kind(on: &Auto) -> Kind {
    match on.kind() {
        PolicyKind::Sim => Kind::Sim,
        PolicyKind::Cuda => Kind::Gpu,
        _ => Kind::Host,
    }
}

/// `full`, unless a tool is slowing the kernels down.
pub fn unless_small<T>(full: T, small: T) -> T {
    if std::env::var_os("SCRAMJET_TEST_SMALL").is_some() { small } else { full }
}

/// Calls `work` on each of `threads` threads, all at once.
///
/// With `SCRAMJET_TEST_TURNS=1` they take turns. racecheck loses track of kernels that threads launch at the same time.
pub fn on_threads(threads: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let (work, turn) = (&work, &std::env::var_os("SCRAMJET_TEST_TURNS").map(|_| Mutex::new(())));
    std::thread::scope(|scope| {
        let spawn = |thread| {
            scope.spawn(move || {
                let _turn = turn.as_ref().map(Mutex::lock);
                work(thread)
            })
        };
        Vec::from_iter((0..threads).map(spawn)).into_iter().try_for_each(|thread| thread.join().unwrap())
    })
}

/// Runs the calling test again in a process of its own, and there calls `body`. That may ruin the GPU's context, or
/// measure the whole process.
pub fn alone(body: impl FnOnce() -> Result<()>) -> Result<()> {
    const CHILD: &str = "SCRAMJET_TEST_ALONE";
    if std::env::var_os(CHILD).is_some() {
        return body();
    }
    let (test, mut child) = (std::thread::current(), Command::new(std::env::current_exe().unwrap()));
    child.args([test.name().unwrap(), "--exact", "--include-ignored", "--nocapture", "--quiet"]).env(CHILD, "1");
    let output = child.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
    let is_its_own = |line: &&str| !["", ".", "running 1 test"].contains(line) && !line.starts_with("test result");
    said.lines().filter(is_its_own).for_each(|line| println!("{line}"));
    Ok(())
}
