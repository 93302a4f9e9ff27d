//! Times whole programs, each written the obvious way with the safe API. They run under a queue.
//! All but `steps` have a twin in `baseline/programs`.

mod bench;
mod bfs;
mod cg;
mod groupby;
mod join;
mod kernels;
mod kmeans;
mod particles;
mod q1;
mod q6;
mod steps;

use anyhow::{Context, Result, ensure};
use bench::{Bench, Outcome};
use clap::Parser;
use scramjet::prelude::*;
use scramjet_bench::timing::Timer;
use std::process::ExitCode;

scramjet::kernels!();

struct Program {
    name: &'static str,
    log2_size: u32,
    run: fn(&Bench) -> Outcome,
}

const PROGRAMS: &[Program] = &[
    Program { name: "bfs_grid", log2_size: 22, run: bfs::grid },
    Program { name: "bfs_rmat", log2_size: 22, run: bfs::rmat },
    Program { name: "cg_small", log2_size: 16, run: cg::run },
    Program { name: "cg_large", log2_size: 24, run: cg::run },
    Program { name: "q6", log2_size: 27, run: q6::run },
    Program { name: "q1", log2_size: 27, run: q1::run },
    Program { name: "groupby", log2_size: 26, run: groupby::run },
    Program { name: "join", log2_size: 26, run: join::run },
    Program { name: "kmeans", log2_size: 22, run: kmeans::run },
    Program { name: "particles_small", log2_size: 16, run: particles::run },
    Program { name: "particles_large", log2_size: 21, run: particles::run },
    Program { name: "steps", log2_size: 14, run: steps::run },
];

const KERNELS: &[Program] = &[
    Program { name: "transpose", log2_size: 26, run: kernels::transpose },
    Program { name: "stencil", log2_size: 26, run: kernels::stencil },
    Program { name: "n_body", log2_size: 17, run: kernels::n_body },
    Program { name: "softmax", log2_size: 26, run: kernels::softmax },
];

/// Times whole programs, and prints a row of TSV for each, with a checksum of its result.
#[derive(Parser)]
struct Arguments {
    /// Only the programs whose name contains one of these
    names: Vec<String>,
    /// Give every program 2 to this power of items, from 10 to 26, and not its own size
    #[arg(long, value_parser = clap::value_parser!(u32).range(10..=26))]
    log2_size: Option<u32>,
    /// cuda, cuda:N, par, seq or sim
    #[arg(long, default_value = "cuda")]
    policy: String,
    /// Time the kernels of the example `kernels` instead
    #[arg(long)]
    kernels: bool,
    /// Wait after each call, and use no queue
    #[arg(long)]
    waiting: bool,
    /// Run each program once, with no warm-up
    #[arg(long)]
    once: bool,
}

fn run(Arguments { names, log2_size, policy, kernels, waiting, once }: Arguments) -> Result<()> {
    let is_chosen = |program: &&Program| names.is_empty() || names.iter().any(|name| program.name.contains(name));
    let programs = Vec::from_iter((if kernels { KERNELS } else { PROGRAMS }).iter().filter(is_chosen));
    ensure!(!programs.is_empty(), "no program has such a name");
    let plain: Auto = policy.parse()?;
    let on = if waiting { plain } else { Auto::of(&plain.queued()?) };
    println!("case\timpl\tn\tmedian_us\tchecksum");
    for program in programs {
        let n = 1 << log2_size.unwrap_or(program.log2_size);
        let bench = Bench { on: &on, n, timer: Timer::for_programs(once) };
        let (median_us, checksum) = (program.run)(&bench).context(program.name)?;
        println!("{}\tscramjet\t{n}\t{median_us:.2}\t{checksum}", program.name);
    }
    Ok(())
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
