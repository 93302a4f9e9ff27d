//! Policies that do not wait, results that stay on the device, and loops that end there.

#[path = "../support/mod.rs"]
mod support;

mod counted;
mod failures;
mod loops;
mod memory;
mod on_a_gpu;
mod programs;
mod without_waits;

use scramjet::Error;
use std::fmt::Debug;

scramjet::kernels!();

/// The error itself, or what poisoned a queue.
#[track_caller]
fn cause_of<T: Debug>(outcome: scramjet::Result<T>) -> Error {
    match outcome.unwrap_err() {
        Error::Poisoned { cause, .. } => *cause,
        error => error,
    }
}

#[track_caller]
fn refused<T: Debug>(outcome: scramjet::Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
