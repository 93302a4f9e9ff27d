//! Times `y = a * x + y` as kernels for rust-cuda, beside Scramjet's own forms. It needs a GPU.
//!
//! ```text
//! cargo run --release -p scramjet-example-rust-cuda --bin rust_cuda_saxpy
//! ```

use cuda_std::{kernel, thread};
use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch, launch_kernel};
use std::time::Instant;

scramjet::kernels!();

const LEN: usize = 1 << 28;
const THREADS: usize = 256;
const RUNS: usize = 21;

/// Four numbers that are read in one load.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Four([f32; 4]);

/// # Safety
/// `y` has as many items as `x`, and nothing else uses them meanwhile.
#[kernel]
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
unsafe fn saxpy(a: f32, x: &[f32], y: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < x.len() {
        // SAFETY: the caller's promise, and each item has one thread.
        unsafe { *y.add(i) = a.mul_add(x[i], *y.add(i)) };
    }
}

/// # Safety
/// As for [`saxpy`]. Both start at a multiple of 16 bytes, and their length is one of 4.
#[kernel]
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
unsafe fn wide_saxpy(a: f32, x: &[f32], y: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < x.len() / 4 {
        // SAFETY: the caller's promise, and each item has one thread.
        unsafe {
            let (Four(x), y) = (*x.as_ptr().cast::<Four>().add(i), y.cast::<Four>().add(i));
            let Four(old) = *y;
            *y = Four(std::array::from_fn(|k| a.mul_add(x[k], old[k])));
        }
    }
}

/// Prints the median time of a way to add twice `x`, and checks its result.
fn time(
    on: &Cuda,
    name: &str,
    x: &Vector<f32, Device>,
    mut run: impl FnMut(&mut Vector<f32, Device>) -> Result<()>,
) -> Result<()> {
    let (mut y, mut times) = (Vector::filled(on, LEN, 0.0)?, Vec::new());
    for _ in 0..RUNS {
        let began = Instant::now();
        run(&mut y)?;
        times.push(began.elapsed());
    }
    assert!(equal(on, &y, x.view().map(|x| x * (2 * RUNS) as f32))?, "{name} gives a wrong result");
    times.sort();
    println!("{name}\t{} us", times[RUNS / 2].as_micros());
    Ok(())
}

fn main() -> Result<()> {
    let on = &Cuda::new(0)?;
    let (x, a) = (collect(on, tabulated(LEN, |i| (i % 1000) as f32))?, 2.0f32);
    let (each, fours) = (Grid::new(LEN / THREADS, THREADS), Grid::new(LEN / THREADS / 4, THREADS));
    // SAFETY: the vectors have one length, which suits both kernels.
    time(on, "cuda_std, an item to a thread", &x, |y| unsafe { launch_kernel!(on, each, saxpy(a, &x, &mut *y)) })?;
    time(on, "launch, an item to a thread", &x, |y| {
        let (x, y) = (x.view(), Global::new(on, y)?);
        // SAFETY: each item has one thread.
        unsafe {
            launch(on, each, move |block| {
                let i = block.global_thread();
                block.write(y, i, a.mul_add(x[i], block.read(y, i)));
            })
        }
    })?;
    // SAFETY: as for the first.
    time(on, "cuda_std, four items to a thread", &x, |y| unsafe {
        launch_kernel!(on, fours, wide_saxpy(a, &x, &mut *y))
    })?;
    let mut next = x.try_clone()?;
    time(on, "transform", &x, |y| {
        transform(on, zip((&x, &*y)), &mut next, move |(x, y)| a.mul_add(x, y))?;
        std::mem::swap(y, &mut next);
        Ok(())
    })
}
