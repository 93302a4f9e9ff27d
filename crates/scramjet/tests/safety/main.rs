//! What holds for every primitive, whatever the caller does and however large the input is.
//!
//! A test is named `module::function::policy`. `SCRAMJET_TEST_SMALL=1` shortens the GPU tests, for tools that slow
//! kernels down.

use scramjet::{Auto, Result};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Makes a test of a function under each policy that is named.
macro_rules! under {
    ($body:ident: $($policy:ident),+) => {
        mod $body {
            $(under!(@one $policy $body);)+
        }
    };
    (@one cuda $body:ident) => {
        #[test]
        #[ignore = "needs a GPU"]
        fn cuda() -> scramjet::Result<()> {
            crate::run("cuda", super::$body)
        }
    };
    (@one $policy:ident $body:ident) => {
        #[test]
        fn $policy() -> scramjet::Result<()> {
            crate::run(stringify!($policy), super::$body)
        }
    };
}

mod extremes;
mod hostile;
mod jobs;
mod meter;
mod resources;

scramjet::kernels!();

/// Some tests measure the memory of the whole process, so all take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn run(policy: &str, body: fn(&Auto) -> Result<()>) -> Result<()> {
    let _turn = turn();
    body(&policy.parse()?)
}

fn is_gpu(on: &Auto) -> bool {
    on.to_string().starts_with("cuda")
}

/// `full`, unless a tool is slowing the kernels down.
fn unless_small(full: usize, small: usize) -> usize {
    if std::env::var_os("SCRAMJET_TEST_SMALL").is_some() { small } else { full }
}
