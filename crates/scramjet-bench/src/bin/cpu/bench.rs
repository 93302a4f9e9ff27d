//! What a case is, how it is timed, and how it reports.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use scramjet_bench::input::between;
use scramjet_bench::timing::print_row;
use std::hint::black_box;
use std::time::{Duration, Instant};

/// After one round to warm up, a case has at least this many, and goes on until it has taken [`LEAST_TIME`].
const LEAST_ROUNDS: usize = 5;
const LEAST_TIME: Duration = Duration::from_millis(400);

pub type Case = (&'static str, fn(&Bench) -> Result<()>);

/// One case at one size.
pub struct Bench {
    pub name: &'static str,
    pub n: usize,
    /// Whether each call is made a single time, which is enough to check it.
    pub once: bool,
}

/// The median microseconds of each implementation, by its name.
pub struct Times(Vec<(&'static str, f64)>);

impl Bench {
    pub fn items<T: Send>(&self, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.n).into_par_iter().map(item).collect()
    }

    /// Times our call and a peer's in turns, so that both meet the same state of the machine, and gives their results.
    ///
    /// With no `peer`, `theirs` is only the model, and is called once.
    pub fn race<A, B>(
        &self,
        mut ours: impl FnMut() -> scramjet::Result<A>,
        peer: Option<&'static str>,
        mut theirs: impl FnMut() -> B,
    ) -> Result<(Times, A, B)> {
        self.race_restarting(|_| ours(), peer, |_| theirs())
    }

    /// As [`race`](Self::race), for calls that first restore their data, and then set the start of their time.
    pub fn race_restarting<A, B>(
        &self,
        mut ours: impl FnMut(&mut Instant) -> scramjet::Result<A>,
        peer: Option<&'static str>,
        mut theirs: impl FnMut(&mut Instant) -> B,
    ) -> Result<(Times, A, B)> {
        let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
        let (mut found, mut expected) = (timed(&mut our_times, &mut ours)?, timed(&mut their_times, &mut theirs));
        let began = Instant::now();
        while !self.once && (our_times.len() <= LEAST_ROUNDS || began.elapsed() < LEAST_TIME) {
            found = timed(&mut our_times, &mut ours)?;
            if peer.is_some() {
                expected = timed(&mut their_times, &mut theirs);
            }
        }
        let median = |times: &mut [f64]| {
            let warm = &mut times[usize::from(!self.once)..];
            *warm.select_nth_unstable_by(warm.len() / 2, f64::total_cmp).1
        };
        let times = [Some(("scramjet", median(&mut our_times))), peer.map(|peer| (peer, median(&mut their_times)))];
        Ok((Times(times.into_iter().flatten().collect()), found, expected))
    }

    /// As [`race`](Self::race), with a peer that fills an empty vector, which has room already.
    pub fn race_refill<A, T>(
        &self,
        ours: impl FnMut() -> scramjet::Result<A>,
        peer: Option<&'static str>,
        fill: impl Fn(&mut Vec<T>),
    ) -> Result<(Times, A, Vec<T>)> {
        let mut expected = Vec::with_capacity(self.n);
        let (times, found, ()) = self.race(ours, peer, || {
            expected.clear();
            fill(&mut expected);
        })?;
        Ok((times, found, expected))
    }

    /// Prints our row and the peer's, if our result is `right`.
    pub fn report(&self, right: bool, min_bytes: usize, times: Times) -> Result<()> {
        ensure!(right, "the result is wrong");
        for (implementation, us) in times.0 {
            print_row(self.name, implementation, self.n, us, min_bytes);
        }
        Ok(())
    }
}

fn timed<R>(microseconds: &mut Vec<f64>, call: &mut impl FnMut(&mut Instant) -> R) -> R {
    let mut start = Instant::now();
    let result = black_box(black_box(call)(&mut start));
    microseconds.push(start.elapsed().as_secs_f64() * 1e6);
    result
}

pub fn running_sum(terms: impl Iterator<Item = i32>) -> impl Iterator<Item = i32> {
    terms.scan(0, |sum: &mut i32, term| {
        *sum = sum.wrapping_add(term);
        Some(*sum)
    })
}

/// The running sum of `len` gaps in `low..high`.
pub fn ascending(len: usize, seed: u64, low: i64, high: i64) -> impl Iterator<Item = i32> {
    running_sum((0..len).map(move |i| between(seed, i, low, high) as i32))
}
