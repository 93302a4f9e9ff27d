//! Prints what `new_words` does, with the work shared among ranks. Each reads only its own part of the files.
//!
//! ```text
//! cargo run --release -p scramjet-cluster --example new_words_cluster -- OLD NEW --threads 4
//!
//! cargo build --release -p scramjet-cluster --example new_words_cluster --features mpi
//! mpiexec -n 4 target/release/examples/new_words_cluster OLD NEW
//! ```
//!
//! With `--gpus N`, rank `r` uses GPU `r % N`. A rank's parts of the two texts must fit its policy's memory, and the
//! words that are printed must fit rank 0's host.

#[path = "../../../../examples/new_words/command.rs"]
mod command;
mod job;
#[path = "../../../../examples/new_words/large.rs"]
mod large;
#[path = "../../../../examples/new_words/lists.rs"]
mod lists;
#[path = "../../../../examples/new_words/order.rs"]
mod order;
mod part;
#[path = "../../../../examples/new_words/spans.rs"]
mod spans;
#[cfg(test)]
#[path = "../../../../tests/support/mod.rs"]
mod support;
#[cfg(test)]
mod tests;
#[path = "../../../../examples/new_words/words.rs"]
mod words;

use command::Options;
use scramjet::Auto;
use scramjet_cluster::{Cluster, Result};
use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

scramjet::kernels!();

const USAGE: &str =
    "usage: new_words_cluster OLD NEW [--threads N] [--gpus N] [--policy seq|par|sim|cuda] [--memory SIZE]";

/// The ranks, if neither the options nor MPI say how many there are.
const THREADS: usize = 4;

fn main() -> ExitCode {
    match run(std::env::args_os().skip(1), &mut io::stdout(), &mut io::stderr()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // In one write, since every process of a job prints this.
            _ = io::stderr().write_all(format!("new_words_cluster: {error}\n").as_bytes());
            ExitCode::FAILURE
        }
    }
}

fn run(
    args: impl Iterator<Item = OsString>,
    out: &mut (impl Write + Send),
    log: &mut (impl Write + Send),
) -> Result<(), Box<dyn Error>> {
    let mut numbers = [("threads", None), ("gpus", None)];
    let Some(options) = Options::parse(args, &mut numbers).map_err(|error| format!("{error}; {USAGE}"))? else {
        return Ok(command::print(out, format!("{USAGE}\n").as_bytes())?);
    };
    let ([(_, threads), (_, gpus)], streams) = (numbers, Mutex::new((out, log)));
    let rank = |cluster: &Cluster| match cluster.rank() {
        0 => {
            let (out, log) = &mut *streams.lock().expect("only this rank takes them");
            run_rank(cluster, &options, gpus, out, log)
        }
        _ => run_rank(cluster, &options, gpus, &mut io::sink(), &mut io::sink()),
    };

    #[cfg(feature = "mpi")]
    if threads.is_none() {
        let universe = scramjet_cluster::mpi::initialize().ok_or("MPI has been started already")?;
        let cluster = Cluster::mpi(&universe.world())?;
        return Ok(rank(&cluster)?);
    }
    // Each process would print all the words.
    if ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].iter().any(|name| std::env::var(name).is_ok_and(|size| size != "1")) {
        return Err("under mpiexec, build this with `--features mpi` and leave out `--threads`".into());
    }
    Ok(scramjet_cluster::threads(threads.unwrap_or(THREADS), rank).map(drop)?)
}

fn run_rank(
    cluster: &Cluster,
    Options { old, new, policy, memory }: &Options,
    gpus: Option<usize>,
    out: &mut impl Write,
    log: &mut impl Write,
) -> Result<()> {
    let mut texts = Vec::new();
    for path in [old, new] {
        let read = part::read(path, cluster.rank(), cluster.size());
        let part = cluster.agree(read.map_err(|error| format!("cannot read {path:?}: {error}")))?;
        if cluster.all_gather(u8::from(part.is_malformed))?.contains(&1) {
            command::log_bad_bytes(log, path, part.encoding);
        }
        texts.push(part.text);
    }
    let own_gpu = gpus.filter(|_| ["auto", "cuda"].contains(&policy.as_str())).map(|gpus| cluster.rank() % gpus);
    let on: Auto = cluster.agree(own_gpu.map_or(policy.clone(), |gpu| format!("cuda:{gpu}")).parse())?;
    command::log_policy(log, &on);
    _ = writeln!(log, "ranks: {}", cluster.size());

    let start = Instant::now();
    let comparison = job::compare(cluster, &on, (texts[0].as_bytes(), texts[1].as_bytes()), *memory)?;
    command::log_end(log, comparison.first_difference, start.elapsed());
    cluster.agree(command::print(out, &comparison.new_words))
}
