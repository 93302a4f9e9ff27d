//! Kernels of the user's own: their parts against plain models, their limits, and the mistakes that `Sim` finds.

#[path = "../support/mod.rs"]
mod support;

mod limits;
mod misuse;
mod parts;

use scramjet::block::{Block, Global};
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch};

scramjet::kernels!();

/// What each of the `len` threads of a grid gives. The misuse tests break the contract on purpose, under `Sim` only.
#[track_caller]
fn each_thread<T: Plain + Default>(
    on: &Auto,
    grid: Grid,
    len: usize,
    f: impl Fn(&Block) -> T + Plain,
) -> Result<Vec<T>> {
    let mut results = Vector::filled(on, len, T::default())?;
    let out = Global::new(on, &mut results)?;
    // SAFETY: each thread writes its own item, and the tests' closures keep the contract or are stopped before they
    // break it.
    unsafe { launch(on, grid, move |block| block.write(out, block.global_thread(), f(block)))? };
    results.to_vec()
}
