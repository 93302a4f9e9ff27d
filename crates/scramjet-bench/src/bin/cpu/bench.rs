//! What a case is, and how it reports.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use scramjet_bench::input::between;
use scramjet_bench::timing::{Timer, print_row};
use std::fmt::Debug;

pub type Case = (&'static str, fn(&Bench) -> Result<()>);
/// The name and the microseconds of a case's peer, unless that is Thrust.
pub type Peer<'a> = Option<(&'a str, f64)>;

/// One case at one size.
pub struct Bench {
    pub name: &'static str,
    pub n: usize,
    pub timer: Timer,
}

impl Bench {
    pub fn items<T: Send>(&self, item: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..self.n).into_par_iter().map(item).collect()
    }

    /// Times a call that cannot fail.
    pub fn time_peer<R: PartialEq + Debug>(&self, mut call: impl FnMut() -> R) -> Result<(f64, R)> {
        self.timer.time(|| Ok(call()))
    }

    /// What `fill` puts in an empty vector that has room already. It is timed if it is a peer, and not only the model.
    pub fn refill<'p, T>(&self, peer: Option<&'p str>, fill: impl Fn(&mut Vec<T>)) -> Result<(Peer<'p>, Vec<T>)> {
        let timer = if peer.is_some() { self.timer } else { Timer::new(self.n, true) };
        let mut out = Vec::with_capacity(self.n);
        let (us, ()) = Self { timer, ..*self }.time_peer(|| {
            out.clear();
            fill(&mut out);
        })?;
        Ok((peer.map(|peer| (peer, us)), out))
    }

    /// Prints our row and the peer's, if our result is `right`.
    pub fn report(&self, right: bool, min_bytes: usize, us: f64, peer: Peer) -> Result<()> {
        ensure!(right, "the result is wrong");
        for (implementation, us) in [("scramjet", us)].into_iter().chain(peer) {
            print_row(self.name, implementation, self.n, us, min_bytes);
        }
        Ok(())
    }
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
