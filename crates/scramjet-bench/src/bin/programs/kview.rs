//! k-means in 8 dimensions. The size counts points; the checksum sums the coordinates of the centres.
//!
//! The points' coordinates are whole numbers below 256, so that their sums do not depend on the order.

use crate::bench::{Array, Bench, Outcome, Slice};
use scramjet::Result;
use scramjet::prelude::*;
use scramjet_bench::input::bits;
use std::array::from_fn;

const K: usize = 64;
const ITERATIONS: usize = 20;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct Point([f32; 8]);

fn nearest(point: Point, centres: Slice<Point>) -> usize {
    let (mut best, mut least) = (0, f32::MAX);
    for (c, centre) in centres[..K].iter().enumerate() {
        let distance = (0..8).map(|d| point.0[d] - centre.0[d]).fold(0.0, |sum, gap| gap.mul_add(gap, sum));
        if distance < least {
            (best, least) = (c, distance);
        }
    }
    best
}

/// The centres, starting from the first points.
fn centres(on: &Auto, points: &Array<Point>) -> Result<Array<Point>> {
    let mut centres = collect(on, points.slice(..K))?;
    for _ in 0..ITERATIONS {
        let old = centres.view();
        let terms = on.iter(points).map(move |point| (nearest(point, old), (point.0.map(f64::from), 1u32)));
        let (_, sums) = terms.grouped().sum()?;
        on.iter(&sums)
            .map(|(sum, count)| Point(sum.map(|x| (x / f64::from(count)) as f32)))
            .collect_into(&mut centres)?;
    }
    Ok(centres)
}

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let points = collect(on, tabulated(n, |i| Point(from_fn(|d| (bits(40, 8 * i + d) % 256) as f32))))?;
    bench.time(|| {
        let centres = centres(on, &points)?.to_vec()?;
        Ok(format!("{:.6}", centres.iter().flat_map(|centre| centre.0).map(f64::from).sum::<f64>()))
    })
}
