//! `Streamed` against plain sequential models, with caps so small that short data has many portions.

mod chains;
mod limits;
mod sorts;
#[path = "../support/mod.rs"]
mod support;

use proptest::prelude::*;
use scramjet::{Auto, Error, Result, Streamed};
use support::{Kind, keys_of, kind};

scramjet::kernels!();

/// The least cap that a call asks for.
fn least_cap<T>(on: &Auto, call: impl FnOnce(&Streamed<Auto>) -> Result<T>) -> usize {
    match call(&Streamed::new(on).with_cap(0)) {
        Err(Error::CapTooSmall { needed, cap: 0, .. }) => needed,
        other => panic!("{:?}", other.map(drop)),
    }
}

/// What a call gives with `spare` bytes more than the least cap.
fn capped<T>(on: &Auto, spare: usize, mut call: impl FnMut(&Streamed<Auto>) -> Result<T>) -> Result<T> {
    let cap = least_cap(on, &mut call) + spare;
    call(&Streamed::new(on).with_cap(cap))
}

/// Calls `test` with keys for up to a dozen portions, and with some bytes to spare.
fn for_any_keys(on: &Auto, mut test: impl FnMut(&[u32], usize) -> Result<()>) {
    let (cases, most) = if kind(on) == Kind::Sim { (4, 5000) } else { (30, 13_000) };
    let len = prop_oneof![1 => 0..3usize, 1 => 1023..1026usize, 5 => 0..most as usize];
    let inputs = (0..6usize, len, any::<u32>(), prop_oneof![Just(0), 0..60_000usize]);
    support::for_any(cases, inputs, |(shape, len, seed, spare)| test(&keys_of(shape, len, seed), spare));
}
