//! Times `Seq` and `Par` beside rayon, itertools and plain loops. Thrust's CPU back ends are in `baseline/host.cpp`.

mod awkward;
mod bench;
mod chains;
mod ordered;
mod sorts;
mod streaming;

use anyhow::{Context, Result, ensure};
use bench::Bench;
use clap::Parser;
use scramjet_bench::timing::HEADER;
use std::process::ExitCode;

/// Times Scramjet and its peers on the CPU, checks the results, and prints a row of TSV for each.
/// RAYON_NUM_THREADS gives the number of threads.
#[derive(Parser)]
struct Arguments {
    /// Only the cases whose name contains one of these
    names: Vec<String>,
    /// How many items, from 2 to 2^28
    #[arg(long, default_value_t = 1 << 24, value_parser = clap::value_parser!(u32).range(2..=1 << 28))]
    size: u32,
    /// Make each call once, with no warm-up
    #[arg(long)]
    once: bool,
}

fn run(Arguments { names, size, once }: Arguments) -> Result<()> {
    let mut cases = [sorts::CASES, streaming::CASES, ordered::CASES, chains::CASES, awkward::CASES].concat();
    cases.retain(|(case, _)| names.is_empty() || names.iter().any(|name| case.contains(name)));
    ensure!(!cases.is_empty(), "no case has such a name");
    let n = size as usize;
    println!("{HEADER}");
    cases.into_iter().try_for_each(|(name, run)| run(&Bench { name, n, once }).context(name))
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
