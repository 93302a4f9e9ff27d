//! Every primitive on several tiles, from many threads, and many times over.

use crate::jobs::{Data, JOBS, SEVERAL_TILES};
use crate::meter::HEAP;
use crate::support::{Kind, alone, kind, under_every_policy, unless_small};
use crate::trial::MIB;
use cudarc::driver::sys;
use scramjet::Result;
use scramjet::prelude::*;

under_every_policy!(only [sim, cuda]: several_tiles);
under_every_policy!(only [par, cuda]: sixteen_threads);
under_every_policy!(only [seq, cuda]: no_growth);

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

fn sixteen_threads(on: &Auto) -> Result<()> {
    let len = if is_gpu(on) { unless_small(MIB, 1000) } else { 5000 };
    for shares in [true, false] {
        let work = |thread| run_all(&if shares || !is_gpu(on) { on.clone() } else { "cuda".parse()? }, len + thread);
        crate::support::on_threads(unless_small(16, 2), work)?;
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
