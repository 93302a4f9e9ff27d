//! Times calls on data that stays on the host, beside plain copies over the same link.

use anyhow::{Result, ensure};
use clap::Parser;
use scramjet::prelude::*;
use scramjet::{PinnedBuffer, Streamed};
use scramjet_bench::input::mixed;
use scramjet_bench::timing::{HEADER, Timer, print_row};
use std::process::ExitCode;

scramjet::kernels!();

/// Times streamed calls on `u64`s under GPU 0, checks them, and prints a row of TSV for each. GB/s are of the input.
#[derive(Parser)]
struct Arguments {
    /// The MiB that are sorted. A chain reads half as many. The host needs twice as many.
    #[arg(long, default_value_t = 16384, value_parser = clap::value_parser!(u32).range(1024..=1 << 20))]
    size: u32,
    /// The size of the data over the cap on device memory
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    ratio: u16,
}

/// The items of each plain copy.
const LINK_LEN: usize = (512 << 20) / size_of::<u64>();

/// It does not depend on the order of the items.
fn checksum(items: &[u64]) -> scramjet::Result<u64> {
    Par.iter(items).map(|x| mixed(x as usize)).fold(0, u64::wrapping_add, u64::wrapping_add)
}

fn row(case: &str, way: &str, len: usize, microseconds: f64) {
    print_row(case, way, len, microseconds, len * size_of::<u64>());
}

fn link(on: &Cuda) -> Result<()> {
    let (timer, queues) = (Timer::for_programs(false), [on.queued()?, on.queued()?]);
    let (mut from, mut to) = (PinnedBuffer::filled(on, LINK_LEN, 7u64)?, PinnedBuffer::filled(on, LINK_LEN, 0)?);
    let (mut up, down) = (Vector::from_slice(&queues[0], &to)?, Vector::from_slice(&queues[1], &from)?);
    let (one_way, ()) = timer.time(|| up.start_upload(&mut from).and_then(|()| from.wait()))?;
    row("link_one_way", "pinned", LINK_LEN, one_way);
    let (both_ways, ()) =
        timer.time(|| up.start_upload(&mut from).and(down.start_download(&mut to)).and(from.wait()).and(to.wait()))?;
    row("link_both_ways", "pinned", LINK_LEN, both_ways);
    ensure!(*to == *from && up.last()? == Some(7), "a copy has changed the items");

    let (plain, mut vector) = (from.to_vec(), Vector::from_slice(on, &to)?);
    row("link_one_way", "Vec", LINK_LEN, timer.time(|| vector.copy_from_slice(&plain))?.0);
    Ok(())
}

fn chains(streamed: &Streamed<Cuda>, way: &str, data: &mut [u64], out: &mut [u64]) -> Result<()> {
    let (timer, len) = (Timer::for_long_calls(), data.len());
    tabulate(&Par, &mut *data, mixed)?;
    let (data, is_kept, low_bits) = (&*data, |x: u64| x.is_multiple_of(3), |x: u64| x & 0xffff);

    let (time, sum) = timer.time(|| streamed.iter(data).filter(is_kept).map(low_bits).sum())?;
    ensure!(sum == Par.iter(data).filter(is_kept).map(low_bits).sum()?, "the sum is wrong");
    row("filter_sum", way, len, time);

    let (time, _) = timer.time(|| streamed.iter(data).map(|x| x / 3 + 1).copy_to(out))?;
    ensure!(equal(&Par, data.into_range().map(|x| x / 3 + 1), &*out)?, "the map is wrong");
    row("map", way, len, time);

    let (time, _) = timer.time(|| streamed.iter(data).inclusive_scan(out, u64::wrapping_add))?;
    let steps = zip((&out[1..], &out[..len - 1])).map(|(sum, before)| sum.wrapping_sub(before));
    ensure!(out[0] == data[0] && equal(&Par, steps, &data[1..])?, "the scan is wrong");
    row("scan", way, len, time);

    let pair = move |x: u64| ((x >> 48) as u32, low_bits(x));
    let (time, (keys, sums)) = timer.time(|| streamed.iter(data).map(pair).grouped().sum())?;
    let tally = |sums: &mut [u64; 64], (key, value): (u32, u64)| sums[key as usize % 64] += value;
    let merge = |a: [u64; 64], b: [u64; 64]| std::array::from_fn(|k| a[k] + b[k]);
    let expected = Par.iter(data).map(pair).fold_in_place([0; 64], tally, merge)?;
    let found = Par.iter(zip((&keys, &sums))).fold_in_place([0; 64], tally, merge)?;
    ensure!(keys.iter().copied().eq(0..1 << 16) && found == expected, "the groups are wrong");
    row("group_65536", way, len, time);
    Ok(())
}

fn sort_of(
    streamed: &Streamed<Cuda>,
    (case, way): (&str, &str),
    mut data: &mut [u64],
    key: fn(usize) -> u64,
) -> Result<()> {
    let fill = |data: &mut &mut [u64]| tabulate(&Par, &mut **data, key);
    fill(&mut data)?;
    let before = checksum(data)?;
    let (time, ()) = Timer::for_long_calls().time_restored(&mut data, fill, |data| streamed.sort(&mut **data))?;
    ensure!(is_sorted(&Par, &*data)? && checksum(data)? == before, "{case} is wrong");
    row(case, way, data.len(), time);
    Ok(())
}

fn run(Arguments { size, ratio }: Arguments) -> Result<()> {
    let (on, bytes) = (Cuda::new(0)?, (size as usize) << 20);
    let (streamed, len) = (Streamed::new(&on).with_cap(bytes / usize::from(ratio)), bytes / size_of::<u64>());
    println!("{HEADER}");
    link(&on)?;
    let mut pinned = PinnedBuffer::filled(&on, len, 0)?;
    sort_of(&streamed, ("sort", "pinned"), &mut pinned, mixed)?;
    sort_of(&streamed, ("sort_skewed", "pinned"), &mut pinned, |i| mixed(i) >> (mixed(!i) % 64))?;
    sort_of(&streamed, ("sort_all_equal", "pinned"), &mut pinned, |_| 7)?;
    let (data, out) = pinned.split_at_mut(len / 2);
    let halved = streamed.clone().with_cap(bytes / 2 / usize::from(ratio));
    chains(&halved, "pinned", data, out)?;

    let mut plain = vec![0; len];
    sort_of(&streamed, ("sort", "Vec"), &mut plain, mixed)?;
    let (data, out) = plain.split_at_mut(len / 2);
    chains(&halved, "Vec", data, out)
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
