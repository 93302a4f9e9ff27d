//! What a case is, and how it reports.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use scramjet_bench::input::between;
use scramjet_bench::timing::{Timer, print_row};
use std::fmt::Debug;

pub type Case = (&'static str, fn(&Bench) -> Result<()>);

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

    /// Times a call that fills an empty vector, which has room already, and gives what it put there.
    pub fn time_refill<T>(&self, fill: impl Fn(&mut Vec<T>)) -> Result<(f64, Vec<T>)> {
        let mut out = Vec::with_capacity(self.n);
        let (us, ()) = self.time_peer(|| {
            out.clear();
            fill(&mut out);
        })?;
        Ok((us, out))
    }

    /// Prints our row and the peer's, if our result is `right`.
    pub fn report(&self, right: bool, min_bytes: usize, us: f64, peer: Option<(&str, f64)>) -> Result<()> {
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
