//! Times copies between the host and a GPU, beside the driver's own copies of pinned and of ordinary memory.

use anyhow::{Result, ensure};
use clap::Parser;
use scramjet::cudarc::driver::CudaContext;
use scramjet::{Cuda, PinnedBuffer, Vector};
use scramjet_bench::timing::{HEADER, Timer, print_row};
use std::process::ExitCode;

/// Times copies to and from GPU 0, checks them, and prints a row of TSV for each.
#[derive(Parser)]
struct Arguments {
    /// The size of each copy in MiB, from 1 to 16384
    #[arg(long, value_delimiter = ',', default_value = "16,64,1024", value_parser = clap::value_parser!(u32).range(1..=16384))]
    sizes: Vec<u32>,
}

/// Times `copy`, which has ended when it returns.
fn time<R>(case: &str, way: &str, bytes: usize, mut copy: impl FnMut() -> Result<R>) -> Result<()> {
    let fail = |error| scramjet::Error::invalid_argument(format!("{case}, {way}: {error}"));
    // What a copy made is dropped outside the timing.
    let forget = |made: &mut Option<R>| {
        *made = None;
        Ok(())
    };
    let run = |made: &mut Option<R>| copy().map(|new| *made = Some(new)).map_err(fail);
    let (microseconds, ()) = Timer::new(bytes, false).time_restored(&mut None, forget, run)?;
    print_row(case, way, bytes, microseconds, bytes);
    Ok(())
}

fn compare(on: &Cuda, bytes: usize) -> Result<()> {
    let items: Vec<u32> = (0..=u32::MAX).take(bytes / 4).collect();
    let (mut plain, mut pinned) = (items.clone(), PinnedBuffer::filled(on, items.len(), 0)?);
    pinned.copy_from_slice(&items);

    let stream = CudaContext::new(0)?.new_stream()?;
    let mut slice = stream.alloc_zeros(items.len())?;
    // SAFETY: it is written before it is read.
    let mut theirs = unsafe { stream.context().alloc_pinned_with_flags(items.len(), 0)? };
    theirs.as_mut_slice()?.copy_from_slice(&items);
    let ended = |started: Result<(), _>| Ok(started.and(stream.synchronize())?);
    time("upload", "driver, pinned", bytes, || ended(stream.memcpy_htod(&theirs, &mut slice)))?;
    time("upload", "driver, Vec", bytes, || ended(stream.memcpy_htod(&plain, &mut slice)))?;
    time("download", "driver, pinned", bytes, || ended(stream.memcpy_dtoh(&slice, &mut theirs)))?;
    time("download", "driver, Vec", bytes, || ended(stream.memcpy_dtoh(&slice, &mut plain)))?;

    for (kind, host) in [("PinnedBuffer", &mut *pinned), ("Vec", &mut *plain)] {
        let mut vector = Vector::from_slice(on, &vec![0; items.len()])?;
        time("upload", &format!("copy_from_slice, {kind}"), bytes, || Ok(vector.copy_from_slice(host)?))?;
        host.fill(0);
        time("download", &format!("copy_to_slice, {kind}"), bytes, || Ok(vector.copy_to_slice(host)?))?;
        ensure!(*host == items, "a {kind} came back changed");
    }

    let vector = Vector::from_slice(on, &items)?;
    time("upload", "from_slice, Vec", bytes, || Ok(Vector::from_slice(on, &items)?))?;
    time("download", "to_vec", bytes, || Ok(vector.to_vec()?))?;
    ensure!(vector.to_vec()? == items, "a vector came back changed");
    Ok(())
}

fn run(Arguments { sizes }: Arguments) -> Result<()> {
    let on = Cuda::new(0)?;
    println!("{HEADER}");
    sizes.into_iter().try_for_each(|mebibytes| compare(&on, (mebibytes as usize) << 20))
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
