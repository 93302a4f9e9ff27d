//! Scramjet on the memory, streams and threads that a program has already.

mod host;
#[path = "../support/mod.rs"]
mod support;
mod with_cudarc;
#[cfg(feature = "cust")]
mod with_cust;

use scramjet::prelude::*;

scramjet::kernels!();

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A kernel that is still at work when the next call is made.
const LATE: &str = include_str!("late.ptx");
const MILLISECONDS: u32 = 40;

fn sum<'a>(on: &Cuda, items: impl IntoRange<Range = View<'a, u32, Device>>) -> scramjet::Result<u32> {
    reduce(on, items.into_range(), 0, op::plus)
}

fn set<'a>(on: &Cuda, items: impl IntoRange<Range = ViewMut<'a, u32, Device>>, value: u32) -> scramjet::Result<()> {
    fill(on, items.into_range(), value)
}

/// The policy, with its kernels loaded. Loading one waits for the GPU, which would hide a wait that is missing.
fn warm(on: Cuda) -> scramjet::Result<Cuda> {
    let mut items = Vector::from_slice(&on, &[0])?;
    set(&on, &mut items, 1)?;
    sum(&on, &items).map(|_| on)
}

/// Runs a test that ruins its context, or makes and destroys one, in a process of its own.
fn alone(body: impl FnOnce() -> Outcome) -> Outcome {
    Ok(support::alone(|| body().map_err(|error| scramjet::Error::invalid_argument(error.to_string())))?)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: scramjet::Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
