//! Each part of `cuda_std` that Scramjet supplies, in kernels as they are written for rust-cuda.
#![allow(
    improper_ctypes_definitions,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "rust-cuda's kernels are written so"
)]

use cuda_std::atomic::{AtomicF32, AtomicF64, BlockAtomicF32, intrinsics, mid};
use cuda_std::{GpuFloat, kernel, shared_array, thread, warp};
use scramjet::prelude::*;
use scramjet::{Error, Grid, Result, launch_kernel};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};

scramjet::kernels!();

#[kernel]
unsafe fn add(a: &[f32], b: &[f32], c: *mut f32) {
    let idx = thread::index_1d() as usize;
    if idx < a.len() {
        *c.add(idx) = a[idx] + b[idx];
    }
}

#[kernel]
unsafe fn indices(out: *mut [u32; 8]) {
    let (all, two, size) = (thread::index_3d(), thread::index_2d(), thread::grid_dim() * thread::block_dim());
    let own = thread::block_idx() * thread::block_dim() + thread::thread_idx();
    let agree = own == all && (two.x, two.y) == (all.x, all.y) && thread::index_1d() == all.x;
    let flags = [thread::first().into(), agree.into()];
    *out.add(thread::index() as usize) =
        [all.x, all.y, all.z, size.product(), warp::lane_id(), thread::warp_size(), flags[0], flags[1]];
}

/// Reverses the items of a block through one array, and adds them up in a tree through two others.
#[kernel]
unsafe fn through_shared(items: &[u32], out: *mut [u32; 5]) {
    const THREADS: usize = 128;
    let (reversed, sums) = (shared_array![u32; THREADS], shared_array![u64; 2 * THREADS / 2]);
    let (pairs, i) = (cuda_std::shared::dynamic_shared_mem::<u32>(), thread::thread_idx_x() as usize);
    let own = items[thread::index_1d() as usize];
    (*reversed.add(THREADS - 1 - i), *sums.add(i), *pairs.add(i)) = (own, own.into(), own);
    warp::sync_warp(u32::MAX);
    let partner = *pairs.add(i ^ 1);
    for step in (0..THREADS.ilog2()).rev() {
        thread::sync_threads();
        if i < 1 << step {
            *sums.add(i) += *sums.add(i + (1 << step));
        }
    }
    let votes =
        4 * thread::sync_threads_count(own % 2) + 2 * thread::sync_threads_and(own) + thread::sync_threads_or(own);
    *out.add(thread::index_1d() as usize) =
        [*reversed.add(i), *sums as u32, partner, votes, cuda_std::mem::dynamic_smem_size()];
}

#[kernel]
unsafe fn atomics(words: *mut u32, longs: *mut i64, single: *mut f32, double: *mut f64) {
    let (i, in_block) = (thread::index_1d(), shared_array![f32; 1]);
    mid::atomic_fetch_add_u32_device(words, Relaxed, 2);
    mid::atomic_fetch_max_u32_block(words.add(1), SeqCst, i);
    intrinsics::atomic_fetch_or_acqrel_u32_system(words.add(2), 1 << (i % 8));
    if intrinsics::atomic_fetch_cas_relaxed_u32_device(words.add(3), 0, 7) == 0 {
        mid::atomic_store_32_device(words.add(4), Release, mid::atomic_load_32_device(words.add(3), Acquire) + 1);
    }
    mid::atomic_fetch_min_i64_device(longs, AcqRel, 5 - i64::from(i));
    mid::atomic_fetch_sub_i64_device(longs.add(1), Relaxed, 3);
    (*double.cast::<AtomicF64>()).fetch_sub(0.5, SeqCst);
    let sum = &*in_block.cast::<BlockAtomicF32>();
    if thread::thread_idx_x() == 0 {
        sum.store(AtomicF32::new(1.0).into_inner(), Relaxed);
    }
    thread::sync_threads();
    sum.fetch_add(2.0, Relaxed);
    thread::device_fence();
    mid::block_thread_fence(Acquire);
    thread::nanosleep(10);
    thread::sync_threads();
    if thread::thread_idx_x() == 0 {
        (*single.cast::<AtomicF32>()).fetch_add(sum.load(Relaxed), Relaxed);
    }
}

fn curves<T: GpuFloat + Copy>(x: T) -> [T; 8] {
    [x.sqrt(), x.exp(), x.ln(), x.sin(), x.atan2(x.cosh()), x.powf(x), x.mul_add(x, x).floor(), x.cbrt()]
}

#[kernel]
unsafe fn maths(x: f32, singles: *mut [f32; 8], doubles: *mut [f64; 8]) {
    (*singles, *doubles) = (curves(x), curves(x.into()));
}

/// The sums of two vectors, of which the second may be too short.
fn sums(on: &Auto, a: &[f32], b: &[f32]) -> Result<Vec<f32>> {
    let (a, b, mut c) = (Vector::from_slice(on, a)?, Vector::from_slice(on, b)?, Vector::filled(on, a.len(), 0.0)?);
    // SAFETY: `c` is as long as `a`.
    unsafe { launch_kernel!(on, Grid::new(2, 100), add(&a, &b, &mut c))? };
    c.to_vec()
}

#[test]
#[ignore = "needs a GPU"]
fn adds_and_reports_a_panic() -> Result<()> {
    let on: Auto = "cuda".parse()?;
    assert!(matches!(sums(&on, &[1.0; 150], &[2.0; 149]), Err(Error::Panicked { file, .. }) if file == file!()));
    for on in [Auto::of(&on.queued()?), on] {
        assert_eq!(sums(&on, &[1.0; 150], &[2.0; 150])?, [3.0; 150]);
    }
    Ok(())
}

#[test]
fn the_host_refuses_what_needs_a_gpu_and_runs_the_rest() -> Result<()> {
    for name in ["seq", "par", "sim"] {
        let on: Auto = name.parse()?;
        assert!(sums(&on, &[1.0], &[2.0]).unwrap_err().to_string().contains("exists only on a GPU"));
        check_maths(&on)?;
    }
    Ok(())
}

fn check_maths(on: &Auto) -> Result<()> {
    let (mut singles, mut doubles) = (Vector::filled(on, 1, [0.0; 8])?, Vector::filled(on, 1, [0.0; 8])?);
    // SAFETY: there is one thread, and each vector has an item.
    unsafe { launch_kernel!(on, Grid::new(1, 1), maths(1.5, &mut singles, &mut doubles))? };
    for ((single, double), want) in singles.to_vec()?[0].into_iter().zip(doubles.to_vec()?[0]).zip(curves(1.5f64)) {
        assert!((f64::from(single) - want).abs() < 1e-6 && (double - want).abs() < 1e-14, "{single}, {double}, {want}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn does_maths() -> Result<()> {
    check_maths(&"cuda".parse()?)
}

#[test]
#[ignore = "needs a GPU"]
fn has_its_indices() -> Result<()> {
    let on = Cuda::new(0)?;
    let mut out = Vector::filled(&on, 12 * 60, [0; 8])?;
    // SAFETY: there is an item for each thread.
    unsafe { launch_kernel!(&on, Grid::new((2, 3, 2), (5, 4, 3)), indices(&mut out))? };
    for (i, got) in (0..).zip(out.to_vec()?) {
        let (block, own) = (i / 60, i % 60);
        let [x, y, z] = [block % 2 * 5 + own % 5, block / 2 % 3 * 4 + own / 5 % 4, block / 6 * 3 + own / 20];
        assert_eq!(got, [x, y, z, 720, own % 32, 32, u32::from(i == 0), 1]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn shares_memory() -> Result<()> {
    let on = Cuda::new(0)?;
    let (items, mut out) = (collect(&on, 0..256)?, Vector::filled(&on, 256, [0; 5])?);
    // SAFETY: there is an item for each thread, in the vectors and in shared memory.
    unsafe { launch_kernel!(&on, Grid::new(2, 128).with_shared::<u32>(128), through_shared(&items, &mut out))? };
    for (i, got) in (0..).zip(out.to_vec()?) {
        assert_eq!(got, [i ^ 127, (i & 128..(i & 128) + 128).sum(), i ^ 1, 4 * 64 + 2 * (i / 128) + 1, 512]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn updates_atomically() -> Result<()> {
    let on = Cuda::new(0)?;
    let (mut words, mut longs) = (Vector::filled(&on, 5, 0)?, Vector::filled(&on, 2, 0)?);
    let (mut single, mut double) = (Vector::filled(&on, 1, 0.0)?, Vector::filled(&on, 1, 0.0)?);
    // SAFETY: the vectors are as long as the kernel needs.
    unsafe { launch_kernel!(&on, Grid::new(10, 100), atomics(&mut words, &mut longs, &mut single, &mut double))? };
    assert_eq!((words.to_vec()?, longs.to_vec()?), (vec![2000, 999, 255, 7, 8], vec![-994, -3000]));
    assert_eq!((single.to_vec()?, double.to_vec()?), (vec![2010.0], vec![-500.0]));
    Ok(())
}

#[test]
#[cfg(feature = "cust")]
#[ignore = "needs a GPU"]
fn takes_the_buffers_of_cust() -> std::result::Result<(), Box<dyn std::error::Error>> {
    use scramjet::cust::prelude::*;
    let _context = scramjet::cust::quick_init()?;
    let (a, mut c) = (DeviceBuffer::from_slice(&[1.0f32, 2.0])?, DeviceBuffer::from_slice(&[0.0f32; 2])?);
    // SAFETY: `c` is as long as `a`.
    unsafe { launch_kernel!(&Cuda::new(0)?, Grid::new(1, 32), add(&a, &a, &mut c))? };
    assert_eq!(c.as_host_vec()?, [2.0, 4.0]);
    Ok(())
}
