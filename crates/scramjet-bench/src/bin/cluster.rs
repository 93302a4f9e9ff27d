//! Times a sort, a group-by and a join on a cluster. At one rank it also times the plain calls.

use anyhow::{Result, ensure};
use clap::Parser;
use scramjet::prelude::*;
use scramjet_bench::input::mixed;
use scramjet_bench::timing::Timer;
use scramjet_cluster::Cluster;
use std::process::ExitCode;

scramjet::kernels!();

/// Times calls on a cluster, checks them, and prints a row of TSV for each. The ranks are MPI's if it is built with the
/// feature `mpi` and has no `--threads`.
#[derive(Parser)]
struct Arguments {
    /// The items of all ranks together
    #[arg(long, default_value_t = 1 << 26, value_parser = clap::value_parser!(u32).range(1 << 10..))]
    size: u32,
    /// The policy of each rank
    #[arg(long, default_value = "seq")]
    policy: String,
    /// The number of ranks, as threads
    #[arg(long)]
    threads: Option<usize>,
    /// The cases to run
    #[arg(long, value_delimiter = ',', default_values = CASES, value_parser = CASES)]
    cases: Vec<String>,
}

const CASES: [&str; 6] = ["sort", "sort_all_equal", "group", "join", "unordered_join", "merge"];

#[derive(Clone, Copy)]
struct Bench<'a> {
    cluster: &'a Cluster,
    on: &'a Auto,
    len: usize,
}

impl Bench<'_> {
    /// This rank's part of `len` positions.
    fn part(&self, len: usize) -> scramjet::range::Interval<usize> {
        let (rank, size) = (self.cluster.rank(), self.cluster.size());
        (len * rank / size..len * (rank + 1) / size).into_range()
    }

    /// Prints the row of a call, which gives how many items it leaves on this rank. All ranks start it together, and it
    /// ends with the slowest.
    fn time<D>(
        &self,
        (case, way): (&str, &str),
        data: &mut D,
        restore: impl Fn(&mut D) -> scramjet::Result<()>,
        call: impl Fn(&mut D) -> scramjet_cluster::Result<usize>,
    ) -> Result<()> {
        let plain = |error: scramjet_cluster::Error| scramjet::Error::invalid_argument(error.to_string());
        let metered = |data: &mut D| {
            let before = self.cluster.traffic();
            let (left, after) = (call(data).map_err(plain)?, self.cluster.traffic());
            Ok([left as u64, after.item_bytes - before.item_bytes, after.other_bytes - before.other_bytes])
        };
        let timer = if self.on.kind() == scramjet::PolicyKind::Cuda {
            Timer::for_programs(false)
        } else {
            Timer::for_long_calls()
        };
        let (time, own) =
            timer.time_restored(data, |data| self.cluster.agree(restore(data)).map_err(plain), metered)?;
        let (all, size) = (self.cluster.all_gather(own)?, self.cluster.size());
        let [left, items, other] = [0, 1, 2].map(|k| all.iter().map(|own| own[k]).sum::<u64>());
        let fullest = all.iter().map(|own| own[0]).max().unwrap_or(0) as f64 * size as f64 / left as f64;
        if self.cluster.rank() == 0 {
            println!("{case}\t{way}\t{}\t{size}\t{}\t{time:.0}\t{items}\t{other}\t{fullest:.3}", self.on, self.len);
        }
        Ok(())
    }

    /// The calls to time: the cluster's, and at one rank the plain one.
    fn ways(&self) -> &[&str] {
        &["cluster", "plain"][..1 + usize::from(self.cluster.size() == 1)]
    }

    /// It does not depend on the order or the split of the items.
    fn checksum(&self, items: impl Input<Dynamic, Item = u64>) -> Result<u64> {
        Ok(self.cluster.reduce(self.on, items.into_range().map(|x| mixed(x as usize)), 0, u64::wrapping_add)?)
    }

    fn sort(&self, case: &str, mask: u64) -> Result<()> {
        let Self { cluster, on, len } = *self;
        let input = self.part(len).map(move |i| mixed(i) & mask);
        let mut part = collect(on, input)?;
        for &way in self.ways() {
            let restore = |part: &mut Vector<_, _>| {
                part.clear();
                part.extend(on, input)
            };
            self.time((case, way), &mut part, restore, |part| {
                if way == "plain" {
                    sort(on, &mut *part)?
                } else {
                    cluster.sort(on, part)?
                };
                Ok(part.len())
            })?;
            let ends = cluster.all_gather([part.first()?, part.last()?].map(|end| end.expect("no part is empty")))?;
            let is_right = self.checksum(&part)? == self.checksum(input)? && ends.as_flattened().is_sorted();
            ensure!(is_right && is_sorted(on, &part)?, "{case} is wrong");
        }
        Ok(())
    }

    fn group(&self) -> Result<()> {
        const GROUPS: u64 = 1 << 20;
        let Self { cluster, on, len } = *self;
        let pairs = collect(on, self.part(len).map(|i| ((mixed(i) >> 32) % GROUPS, i as u64)))?;
        let weighed = |(key, value): (u64, u64)| mixed(key as usize).wrapping_mul(value);
        let expected = cluster.reduce(on, pairs.view().map(weighed), 0, u64::wrapping_add)?;
        for &way in self.ways() {
            let (pairs, mut result) = (on.iter(&pairs), None);
            self.time(("group", way), &mut result, forget, |result| {
                let groups = if way == "plain" { pairs.grouped().sum()? } else { cluster.grouped(pairs).sum()? };
                Ok(result.insert(groups).0.len())
            })?;
            let (keys, sums) = result.expect("it has run");
            let found = cluster.reduce(on, zip((&keys, &sums)).map(weighed), 0, u64::wrapping_add)?;
            ensure!(found == expected && cluster.count(on.iter(&keys))? <= GROUPS as usize, "the groups are wrong");
        }
        Ok(())
    }

    /// Each left pair matches one of a sixteenth as many right pairs.
    fn join(&self, case: &str) -> Result<()> {
        let (Self { cluster, on, len }, keys) = (*self, self.len / 16);
        let left = collect(on, self.part(len).map(move |i| ((mixed(i) >> 32) % keys as u64, i as u64)))?;
        let right = collect(on, self.part(keys).map(|key| (key as u64, mixed(key))))?;
        let expected = self.checksum(left.view().map(|(key, i)| mixed(key as usize) ^ i))?;
        for &way in self.ways() {
            let (left, right, mut result) = (on.iter(&left), on.iter(&right), None);
            self.time((case, way), &mut result, forget, |result| {
                let rows = match (case, way) {
                    (_, "plain") => left.join(right).collect()?,
                    ("join", _) => cluster.join(left, right)?,
                    _ => cluster.unordered_join(left, right)?,
                };
                Ok(result.insert(rows).len())
            })?;
            let rows = result.expect("it has run");
            ensure!(self.checksum(rows.view().map(|(_, i, value)| value ^ i))? == expected, "{case} is wrong");
        }
        Ok(())
    }

    /// One round of the merges that end a sort, for the model of many GPUs.
    fn merge(&self) -> Result<()> {
        let on = self.on;
        let mut runs = collect(on, self.part(self.len).map(mixed))?;
        let (half, mut merged) = (runs.len() / 2, runs.try_clone()?);
        sort(on, runs.slice_mut(..half)).and(sort(on, runs.slice_mut(half..)))?;
        self.time(
            ("merge", "plain"),
            &mut merged,
            |_| Ok(()),
            |merged| Ok(merge(on, runs.slice(..half), runs.slice(half..), &mut *merged).map(|()| merged.len())?),
        )?;
        ensure!(self.checksum(&merged)? == self.checksum(&runs)? && is_sorted(on, &merged)?, "the merge is wrong");
        Ok(())
    }
}

/// What a call made is dropped outside the timing.
fn forget<T>(made: &mut Option<T>) -> scramjet::Result<()> {
    *made = None;
    Ok(())
}

fn run_rank(cluster: &Cluster, arguments: &Arguments) -> Result<()> {
    let bench = Bench { cluster, on: &arguments.policy.parse()?, len: arguments.size as usize };
    if cluster.rank() == 0 {
        println!("case\timpl\tpolicy\tranks\tn\tmedian_us\titem_bytes\tother_bytes\tfullest_over_mean");
    }
    arguments.cases.iter().try_for_each(|case| match case.as_str() {
        "sort" => bench.sort(case, u64::MAX),
        "sort_all_equal" => bench.sort(case, 0),
        "group" => bench.group(),
        "merge" => bench.merge(),
        _ => bench.join(case),
    })
}

fn run(arguments: Arguments) -> Result<()> {
    #[cfg(feature = "mpi")]
    if arguments.threads.is_none() {
        let universe = scramjet_cluster::mpi::initialize().expect("MPI is started once");
        let cluster = Cluster::mpi(&universe.world())?;
        return run_rank(&cluster, &arguments);
    }
    let ranks = scramjet_cluster::threads(arguments.threads.unwrap_or(1), |cluster| Ok(run_rank(cluster, &arguments)))?;
    ranks.into_iter().collect()
}

fn main() -> ExitCode {
    run(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
