//! Where each rank cuts its sorted items, so that the pieces for one rank make an even share of the merge.
//!
//! Each rank finds the cuts at which its own share starts, from samples that all ranks send it. It then asks for
//! samples from narrower windows, until the cuts are exact. That takes four rounds for 2^27 items.

#![forbid(unsafe_code)]

use crate::call::Call;
use crate::{Item, Result, internal};
use itertools::Itertools;
use scramjet::prelude::*;
use std::ops::Range;

const SAMPLES: usize = 128;

/// The part of a sorted run for each rank. Ties are cut by rank and position, so all shares are even.
pub fn exact<P: Policy, K: Ordered + Item<M>, M>(
    call: &Call,
    on: &P,
    run: View<K, P::Space>,
) -> Result<Vec<Range<usize>>> {
    Ok(parts(starts(call, on, [run])?.into_iter().flatten(), run.len()))
}

/// The same for each of `N` runs, but all items that tie go to one rank.
pub fn between_keys<P: Policy, K: Ordered + Item<M>, M, const N: usize>(
    call: &Call,
    on: &P,
    runs: [View<K, P::Space>; N],
) -> Result<[Vec<Range<usize>>; N]> {
    let (starts, mut firsts) = (starts(call, on, runs)?, Vec::new());
    for (run, keys) in runs.into_iter().enumerate() {
        let (ranks, positions): (Vec<_>, Vec<_>) =
            starts.iter().map(|starts| starts[run]).enumerate().filter(|&(_, start)| start < keys.len()).unzip();
        firsts.extend(ranks.into_iter().zip(keys_at(on, keys, &positions)?));
    }
    // The least key of each share. The last shares may be empty, and have none.
    let mut firsts = call.gather(firsts)?.concat();
    firsts.sort_by_key(|&(rank, _)| rank);
    let least = |share: &[(usize, K)]| share.iter().map(|first| first.1).reduce(op::min);
    let splitters = firsts.chunk_by(|a, b| a.0 == b.0).filter_map(least).collect_vec();
    let splitters = Vector::from_slice(on, &splitters)?;

    let mut found = [const { Vec::new() }; N];
    for (keys, found) in runs.into_iter().zip(&mut found) {
        let mut starts = Vector::with_capacity(on, splitters.len())?;
        lower_bound_each(on, keys, &splitters, starts.spare())?;
        *found = parts(starts.to_vec()?.into_iter().pad_using(call.size, |_| keys.len()), keys.len());
    }
    Ok(found)
}

/// For each rank, where its share starts in each of this rank's runs.
fn starts<P: Policy, K: Ordered + Item<M>, M, const N: usize>(
    call: &Call,
    on: &P,
    runs: [View<K, P::Space>; N],
) -> Result<Vec<[usize; N]>> {
    let lens = call.gather(runs.map(|keys| keys.len()))?.concat();
    let before = call.shares(lens.iter().sum())[call.rank].start;
    // The windows of this rank's cuts in the runs of all ranks, and those of all ranks' cuts in this rank's runs.
    let mut sought = lens.iter().map(|&len| 0..len).collect_vec();
    let mut asked = vec![runs.map(|keys| 0..keys.len()); call.size];
    loop {
        let mut samples = vec![Vec::new(); call.size];
        for (run, keys) in runs.into_iter().enumerate() {
            let positions = |windows: &[Range<usize>; N]| internal::samples(windows[run].clone(), SAMPLES);
            let mut taken = keys_at(on, keys, &asked.iter().flat_map(positions).collect_vec())?.into_iter();
            for (samples, windows) in samples.iter_mut().zip(&asked) {
                samples.extend(taken.by_ref().take(positions(windows).count()));
            }
        }
        let mut samples = call.exchange_values(&samples)?.into_iter().flatten();
        internal::narrow(&mut sought, before, SAMPLES, |_, _| samples.next().expect("each was asked for").key());

        let windows = call.gather(sought.iter().map(|window| [window.start, window.end]))?;
        let own = |windows: &[[usize; 2]], run: usize| windows[call.rank * N + run][0]..windows[call.rank * N + run][1];
        asked = windows.iter().map(|windows| std::array::from_fn(|run| own(windows, run))).collect();
        if windows.iter().flatten().all(|[start, end]| start == end) {
            return Ok(asked.into_iter().map(|windows| windows.map(|window| window.start)).collect());
        }
    }
}

fn keys_at<P: Policy, K: Plain>(on: &P, keys: View<K, P::Space>, positions: &[usize]) -> Result<Vec<K>> {
    Ok(to_vec(on, keys.permute(&Vector::from_slice(on, positions)?))?)
}

/// Parts that have each of `len` items once, even if the starts do not rise because the items were not sorted.
fn parts(starts: impl Iterator<Item = usize>, len: usize) -> Vec<Range<usize>> {
    let ends = starts.skip(1).chain([len]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end.max(*start))..*start)).collect()
}
