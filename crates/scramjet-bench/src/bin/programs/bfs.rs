//! Breadth-first search from vertex 0, a level at a time. The size counts vertices; the checksum sums their levels.

use crate::bench::{Array, Bench, Outcome, Slice};
use scramjet::prelude::*;
use scramjet::{Counted, Result, repeat};
use scramjet_bench::input::bits;
use std::mem::swap;

const UNSEEN: u32 = u32::MAX;

/// The level of each vertex of a graph in CSR form.
fn levels(on: &Auto, offsets: Slice<u32>, targets: Slice<u32>) -> Result<Array<u32>> {
    let n = offsets.len() - 1;
    let mut levels = collect(on, tabulated(n, |v| if v == 0 { 0 } else { UNSEEN }))?;
    let mut frontiers = (Counted::with_capacity(on, n)?, Counted::with_capacity(on, n)?);
    on.iter(0..1u32).collect_into(&mut frontiers.0)?;
    let neighbours = move |v: u32| targets.slice(offsets[v as usize] as usize..offsets[v as usize + 1] as usize);
    let seen = levels.atomic_view();
    repeat(on, &mut frontiers, |(frontier, next), round| {
        let level = round.number();
        let claim = move |v: u32| {
            seen.load(v as usize) == UNSEEN && seen.compare_exchange(v as usize, UNSEEN, level.get() as u32 + 1).is_ok()
        };
        on.iter(&*frontier).flat_map(neighbours).filter(claim).collect_into(next)?;
        swap(frontier, next);
        let len = frontier.count();
        round.again_if(move |_| len.get() > 0)
    })?;
    Ok(levels)
}

/// A square grid. An edge that would leave it is a loop.
pub fn grid(bench: &Bench) -> Outcome {
    let side = bench.side();
    let edge = move |i: usize| {
        let (v, last) = (i / 4, side - 1);
        let (x, y) = (v % side, v / side);
        let (x, y) = match i % 4 {
            0 => (x.saturating_sub(1), y),
            1 => (last.min(x + 1), y),
            2 => (x, y.saturating_sub(1)),
            _ => (x, last.min(y + 1)),
        };
        ((v << 32) | (y * side + x)) as u64
    };
    run(bench, collect(bench.on, tabulated(4 * bench.n, edge))?)
}

/// R-MAT (0.57, 0.19, 0.19, 0.05), with 8 edges for each vertex, stored in both directions.
pub fn rmat(bench: &Bench) -> Outcome {
    let depth = bench.n.ilog2() as usize;
    let edge = move |i: usize| {
        let (mut a, mut b) = (0, 0);
        for bit in 0..depth {
            let r = bits(1, i / 2 * 32 + bit) % 100;
            (a, b) = ((a << 1) | u64::from(r >= 76), (b << 1) | u64::from((57..76).contains(&r) || r >= 95));
        }
        if i.is_multiple_of(2) { (a << 32) | b } else { (b << 32) | a }
    };
    run(bench, collect(bench.on, tabulated(16 * bench.n, edge))?)
}

/// Each edge has its source in the high half, and its target in the low one.
fn run(bench @ &Bench { on, n, .. }: &Bench, mut edges: Array<u64>) -> Outcome {
    sort(on, &mut edges)?;
    let targets = collect(on, edges.view().map(|edge| edge as u32))?;
    let (first_edges, mut offsets) = (tabulated(n + 1, |v| (v as u64) << 32), Array::with_capacity(on, n + 1)?);
    lower_bound_each(on, &edges, first_edges, offsets.spare().map_write(|i: usize| i as u32))?;
    bench.time(|| {
        let levels = levels(on, offsets.view(), targets.view())?;
        reduce(on, levels.view().map(|level| u64::from(level.wrapping_add(1))), 0, op::plus)
    })
}
