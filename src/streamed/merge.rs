//! The portions of the merge of some sorted runs. The host only looks at a few keys; the device does the merging.

#![forbid(unsafe_code)]

use super::pipeline::Fragments;
use crate::base::splits::narrow;
use crate::base::threads;
use crate::{Error, Key, Result};
use std::ops::Range;

/// The most runs that one pass merges. A portion has a fragment of each, and short copies are slow.
pub const MOST_RUNS: usize = 256;
const SAMPLES: usize = 16;

/// Where each run is cut: at its start, after every `step` items of the merge, and at its end.
pub fn cuts<K: Key>(runs: &[Range<usize>], step: usize, key: impl Fn(usize) -> K + Sync) -> Vec<Vec<usize>> {
    let (offset, len) = runs.iter().fold((0, 0), |sums, run| (sums.0 + run.start, sums.1 + run.len()));
    let mut cuts = Vec::from_iter((0..len).step_by(step).chain([len]).map(|before| (before, Vec::new())));
    threads::each(&mut cuts, |(before, found)| {
        let mut windows = runs.to_vec();
        while windows.iter().any(|window| !window.is_empty()) {
            narrow(&mut windows, offset + *before, SAMPLES, |_, row| key(row));
        }
        found.extend(windows.iter().map(|window| window.start));
    });
    cuts.into_iter().map(|(_, found)| found).collect()
}

/// What lies between each two adjacent cuts. They cross only if a key has changed since its run was sorted.
pub fn between(cuts: &[Vec<usize>]) -> Result<Vec<Fragments>> {
    let fragment = |(&start, &end)| if start <= end { Ok(start..end) } else { Err(Error::UnsteadyKey {}) };
    cuts.array_windows().map(|[starts, ends]| starts.iter().zip(ends).map(fragment).collect()).collect()
}
