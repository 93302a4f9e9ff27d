//! Merge and set operations on two halves of the size. `Seq` stands beside itertools, and `Par` beside Thrust.

use crate::bench::{Bench, Case, ascending};
use anyhow::Result;
use itertools::{EitherOrBoth, Itertools};
use scramjet::Host;
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    ("par_merge_u32", |bench| merged(bench, &Par, None)),
    ("seq_merge_u32", |bench| merged(bench, &Seq, Some("itertools"))),
    ("par_set_difference_i32", |bench| {
        sets(bench, |a, b, out| set_difference(&Par, a, b, out), None, Matched::just_left)
    }),
    ("seq_set_difference_i32", |bench| {
        sets(bench, |a, b, out| set_difference(&Seq, a, b, out), Some("itertools"), Matched::just_left)
    }),
    ("par_set_intersection_i32", |bench| {
        sets(bench, |a, b, out| set_intersection(&Par, a, b, out), None, |it| it.both().map(|both| both.0))
    }),
    ("par_set_union_i32", |bench| sets(bench, |a, b, out| set_union(&Par, a, b, out), None, |it| Some(it.into_left()))),
];

type Matched = EitherOrBoth<i32>;
type SetOperation = fn(&[i32], &[i32], &mut [i32]) -> scramjet::Result<usize>;

fn merged(bench: &Bench, on: &impl Policy<Space = Host>, peer: Option<&'static str>) -> Result<()> {
    let [a, b] = [1, 2].map(|seed| ascending(bench.n / 2, seed, 0, 32).map(i32::cast_unsigned).collect_vec());
    let mut out = vec![0; a.len() + b.len()];
    let model = |out: &mut Vec<u32>| out.extend(itertools::merge(&a, &b));
    let (times, (), expected) = bench.race_refill(|| merge(on, &a, &b, &mut out), peer, model)?;
    bench.report(out == expected, 8 * bench.n, times)
}

fn sets(
    bench: &Bench,
    ours: SetOperation,
    peer: Option<&'static str>,
    keep: impl Fn(Matched) -> Option<i32>,
) -> Result<()> {
    let ([a, b], mut out) = ([1, 2].map(|seed| ascending(bench.n / 2, seed, 1, 4).collect_vec()), bench.items(|_| 0));
    let matches = || a.iter().copied().merge_join_by(b.iter().copied(), i32::cmp);
    let (times, count, expected) =
        bench.race_refill(|| ours(&a, &b, &mut out), peer, |out| out.extend(matches().filter_map(&keep)))?;
    bench.report(out[..count] == expected, 4 * (bench.n + count), times)
}
