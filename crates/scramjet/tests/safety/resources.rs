//! Every primitive at 2^32 + 3 items, within its scratch, without memory, from many threads, and many times over.
//!
//! With `--nocapture`, the tests print what they measure.

use crate::jobs::{Data, JOBS, Job};
use crate::meter::{Gauge, HEAP, Lender};
use crate::testing::{Kind, alone, kind, under_every_policy, unless_small};
use cudarc::driver::sys;
use scramjet::prelude::*;
use scramjet::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

under_every_policy!(only [sim, cuda]: several_tiles);
under_every_policy!(only [seq, par]: host_scratch);
under_every_policy!(only [par, cuda]: sixteen_threads);
under_every_policy!(only [seq, cuda]: no_growth);

const MIB: usize = 1 << 20;
const SEVERAL_TILES: usize = 20_003;

fn is_gpu(on: &Auto) -> bool {
    kind(on) == Kind::Gpu
}

fn run_all(on: &Auto, len: usize) -> Result<()> {
    let mut data = Data::new(on, len)?;
    JOBS.iter().try_for_each(|job| job.run(on, &mut data))
}

fn several_tiles(on: &Auto) -> Result<()> {
    run_all(on, SEVERAL_TILES)
}

/// The most scratch for `len` bytes. On a GPU, radix sort has 1 KiB of states for each 8,192 items, however small.
fn most_scratch(on: &Auto, job: &Job, len: usize) -> usize {
    match job.name {
        "sort" if is_gpu(on) => len + len / 8 + MIB / 16,
        _ if job.is_sort() => len + len / 20 + MIB / 16,
        "segmented_reduce, lazy" => size_of::<usize>() * len / 100 + MIB,
        // These read the bytes twice.
        "reduce_by_key" | "upper_bound_each" | "segmented_upper_bound" => 2 * len / 100 + MIB,
        _ => len / 100 + MIB,
    }
}

/// Runs each job under `metered`, whose scratch shows on the gauge.
fn within_scratch(on: &Auto, metered: &Auto, gauge: &Gauge, len: usize) -> Result<()> {
    let (mut data, mut over) = (Data::new(on, len)?, Vec::new());
    for job in JOBS {
        job.prepare(on, &mut data)?;
        let peak = gauge.peak_of(|| (job.call)(metered, &mut data))?;
        job.check_result(on, &data)?;
        println!("{} of {len} bytes: {peak} of scratch, {:.2}%", job.name, 100.0 * peak as f64 / len as f64);
        over.extend((peak > most_scratch(on, job, len)).then_some((job.name, peak)));
    }
    assert_eq!(over, []);
    Ok(())
}

fn host_scratch(on: &Auto) -> Result<()> {
    // Each thread has buffers of its own, so their number is fixed here.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    alone(|| pool.install(|| within_scratch(on, on, &HEAP, MIB + MIB / 4)))
}

/// A GPU, the same one with its scratch from a lender, and the lender.
fn metered_gpu() -> Result<(Auto, Auto, Arc<Lender>)> {
    let gpu = Cuda::new(0)?;
    let lender = Arc::new(Lender::new(&gpu));
    Ok((Auto::of(&gpu), Auto::of(&gpu.with_allocator(lender.clone())), lender))
}

/// It takes 13 GiB.
#[test]
#[ignore = "needs a GPU"]
fn past_32_bits_within_scratch() -> Result<()> {
    let (on, metered, lender) = metered_gpu()?;
    within_scratch(&on, &metered, &lender.gauge, unless_small((1 << 32) + 3, SEVERAL_TILES))
}

#[test]
#[ignore = "needs a GPU"]
fn each_request_for_memory_may_be_refused() -> Result<()> {
    let (on, metered, lender) = metered_gpu()?;
    let (mut data, mut refusals) = (Data::new(&on, unless_small(3 * MIB, SEVERAL_TILES))?, 0);
    for job in JOBS {
        job.prepare(&on, &mut data)?;
        for grants in 0.. {
            lender.grants.store(grants, Relaxed);
            let (outcome, refused) = ((job.call)(&metered, &mut data), lender.refused.swap(0, Relaxed));
            assert_eq!(lender.gauge.now(), 0, "{} kept scratch", job.name);
            match outcome {
                Ok(()) if refused == 0 => break,
                Err(Error::OutOfMemory { bytes, .. }) if bytes == refused => job.check_intact(&on, &data)?,
                other => panic!("{}, with {refused} bytes refused: {other:?}", job.name),
            }
            refusals += 1;
        }
        job.check_result(&on, &data)?;
    }
    println!("{refusals} refusals");
    assert!(refusals >= JOBS.len(), "the scratch came from elsewhere");
    Ok(())
}

fn sixteen_threads(on: &Auto) -> Result<()> {
    let len = if is_gpu(on) { unless_small(MIB, 1000) } else { 5000 };
    for shares in [true, false] {
        let work = |thread| run_all(&if shares || !is_gpu(on) { on.clone() } else { "cuda".parse()? }, len + thread);
        std::thread::scope(|scope| {
            let threads = Vec::from_iter((0..unless_small(16, 2)).map(|thread| scope.spawn(move || work(thread))));
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })?;
    }
    Ok(())
}

/// The bytes in use on GPU 0, by any process.
fn device_bytes() -> usize {
    let (mut context, mut free, mut total) = (std::ptr::null_mut(), 0, 0);
    // SAFETY: the driver has started, and the calls write only to these locals.
    unsafe {
        sys::cuDevicePrimaryCtxRetain(&mut context, 0).result().unwrap();
        sys::cuCtxSetCurrent(context).result().unwrap();
        sys::cuMemGetInfo_v2(&mut free, &mut total).result().unwrap();
    }
    total - free
}

/// The bytes that the process has in memory, the driver's too.
fn resident_bytes() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")).unwrap();
    kib.trim().parse::<usize>().unwrap() << 10
}

fn no_growth(on: &Auto) -> Result<()> {
    alone(|| stays_the_same_size(on))
}

fn stays_the_same_size(on: &Auto) -> Result<()> {
    let (len, calls) = (if is_gpu(on) { SEVERAL_TILES } else { 30 }, unless_small(100_000, 50));
    let mut all = Result::<Vec<_>>::from_iter(JOBS.iter().map(|_| Data::new(on, len)))?;
    JOBS.iter().zip(&mut all).try_for_each(|(job, data)| job.prepare(on, data))?;
    let mut after = |calls: usize| -> Result<[usize; 3]> {
        for call in 0..calls {
            (JOBS[call % JOBS.len()].call)(on, &mut all[call % JOBS.len()])?;
        }
        Ok(if is_gpu(on) { [HEAP.now(), resident_bytes(), device_bytes()] } else { [HEAP.now(), 0, 0] })
    };
    let (before, after) = (after(JOBS.len() + calls / 20)?, after(calls)?);
    println!("bytes of heap, resident and on the device: {before:?}, and after {calls} calls {after:?}");
    // The driver works in pages of 2 MiB.
    let slack = [16 << 10, unless_small(2 * MIB, 256 * MIB), 2 * MIB];
    assert!((0..3).all(|k| after[k] <= before[k] + slack[k]), "{before:?} grew to {after:?}");
    Ok(())
}
