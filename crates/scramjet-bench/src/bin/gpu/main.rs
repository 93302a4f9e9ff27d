//! Times the GPU cases through the public API, and checks every result. Each module has a twin in `baseline/`.

mod bench;
#[cfg(feature = "variety")]
mod chains;
mod check;
#[cfg(feature = "indexed")]
mod cliffs;
#[cfg(feature = "breadth")]
mod folds;
#[cfg(feature = "indexed")]
mod indexed;
#[cfg(feature = "variety")]
mod items;
mod merge_sort;
#[cfg(feature = "breadth")]
mod moves;
#[cfg(feature = "breadth")]
mod others;
mod radix_sort;
#[cfg(feature = "breadth")]
mod ranks;
mod search;
mod select;
mod sets;
#[cfg(feature = "variety")]
mod skew;
mod stream;
mod torch;

use anyhow::{Context, Result, ensure};
use bench::{Bench, Case};
use clap::Parser;
use scramjet::prelude::*;
use scramjet_bench::timing::{HEADER, Timer, print_row};
use std::process::ExitCode;

scramjet::kernels!();

const GROUPS: &[(&str, &[Case])] = &[
    ("stream", stream::CASES),
    ("select", select::CASES),
    ("search", search::CASES),
    ("radix_sort", radix_sort::CASES),
    ("merge_sort", merge_sort::CASES),
    ("sets", sets::CASES),
    ("torch", torch::CASES),
    #[cfg(feature = "indexed")]
    ("indexed", indexed::CASES),
    #[cfg(feature = "indexed")]
    ("cliffs", cliffs::CASES),
    #[cfg(feature = "variety")]
    ("items", items::CASES),
    #[cfg(feature = "variety")]
    ("skew", skew::CASES),
    #[cfg(feature = "variety")]
    ("chains", chains::CASES),
    #[cfg(feature = "breadth")]
    ("folds", folds::CASES),
    #[cfg(feature = "breadth")]
    ("moves", moves::CASES),
    #[cfg(feature = "breadth")]
    ("ranks", ranks::CASES),
    #[cfg(feature = "breadth")]
    ("others", others::CASES),
];

/// Times Scramjet on a GPU, and prints a row of TSV for each case and size. A wrong result has no row, and fails the
/// run.
#[derive(Parser)]
struct Arguments {
    /// Only the cases whose name contains one of these
    names: Vec<String>,
    /// Only the cases of these groups
    #[arg(long, value_delimiter = ',', value_parser = Vec::from_iter(GROUPS.iter().map(|group| group.0)))]
    groups: Vec<String>,
    /// large (2^28 items, or 2^26 for the slow cases), medium (2^22), small (2^12), or a number from 2 to 2^28
    #[arg(long, value_delimiter = ',', default_value = "large,medium,small", value_parser = size)]
    sizes: Vec<Size>,
    /// cuda, cuda:N, or sim to try the benchmark itself without a GPU
    #[arg(long, default_value = "cuda")]
    policy: String,
    /// Make each call once, with no warm-up
    #[arg(long)]
    once: bool,
}

#[derive(Clone, Copy)]
enum Size {
    Large,
    Items(usize),
}

fn size(text: &str) -> Result<Size> {
    Ok(match text {
        "large" => Size::Large,
        "medium" => Size::Items(1 << 22),
        "small" => Size::Items(1 << 12),
        _ => {
            let n = text.parse().context("expected large, medium, small or a number")?;
            ensure!((2..=1 << 28).contains(&n), "the inputs are defined for 2 to 2^28 items");
            Size::Items(n)
        }
    })
}

fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { names, groups, .. } = arguments;
    let cases: Vec<_> = GROUPS
        .iter()
        .filter(|(name, _)| groups.is_empty() || groups.iter().any(|group| group == name))
        .flat_map(|(_, cases)| *cases)
        .filter(|case| names.is_empty() || names.iter().any(|name| case.name.contains(name)))
        .collect();
    ensure!(!cases.is_empty(), "no case has such a name");
    let on: Auto = arguments.policy.parse()?;
    let mut failures = 0;
    println!("{HEADER}");
    for size in &arguments.sizes {
        for case in &cases {
            let n = if let Size::Items(n) = *size { n } else { case.large };
            match (case.run)(&Bench { on: &on, n, timer: Timer::new(n, arguments.once) }) {
                Ok((median_us, min_bytes)) => print_row(case.name, "scramjet", n, median_us, min_bytes),
                Err(error) => {
                    eprintln!("{} on {n} items: {error:#}", case.name);
                    failures += 1;
                }
            }
        }
    }
    ensure!(failures == 0, "{failures} of the runs failed");
    Ok(())
}

fn main() -> ExitCode {
    run(&Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
