//! Particles in a box, whose neighbours are found through a list of cells at each step. A cell has about 4 of them.
//! The size counts particles; the checksum counts the neighbours of all steps.

use crate::bench::{Array, Bench, Outcome, Slice};
use scramjet::Result;
use scramjet::prelude::*;
use scramjet_bench::input::bits;
use std::array::from_fn;

const STEPS: usize = 100;

#[derive(Clone, Copy)]
#[repr(align(16))]
struct V3([f32; 3]);

/// A cube with this many cells on a side. A cell's side is 1.
#[derive(Clone, Copy)]
struct Cube(u32);

impl Cube {
    fn cell(self, [x, y, z]: [u32; 3]) -> u32 {
        (z * self.0 + y) * self.0 + x
    }

    /// The position and the velocity of particle `i` at the start.
    fn particle(self, i: usize) -> (V3, V3) {
        let draw = |seed, limit: u32| from_fn(|d| (bits(seed, 3 * i + d) % u64::from(limit)) as f32 / 1024.0);
        (V3(draw(50, 1024 * self.0)), V3(draw(51, 256).map(|v: f32| v - 0.125)))
    }

    /// The position and the velocity one step later. A particle that would leave turns round.
    fn advance(self, V3(mut p): V3, V3(mut v): V3) -> (V3, V3) {
        for d in 0..3 {
            if (0.0..self.0 as f32).contains(&(p[d] + v[d])) { p[d] += v[d] } else { v[d] = -v[d] }
        }
        (V3(p), V3(v))
    }

    /// How many others are nearer than 1. `positions` is sorted by cell, and `starts` says where each cell begins.
    fn neighbours(self, V3(p): V3, positions: Slice<V3>, starts: Slice<u32>) -> u32 {
        let [xs, ys, zs] = p.map(|c| (c as u32).saturating_sub(1)..self.0.min(c as u32 + 2));
        let mut count = 0;
        for z in zs {
            for y in ys.clone() {
                let start = |x| starts[self.cell([x, y, z]) as usize] as usize;
                for &V3(q) in &positions[start(xs.start)..start(xs.end)] {
                    let [a, b, c] = from_fn(|d| p[d] - q[d]);
                    count += u32::from(a.mul_add(a, b.mul_add(b, c * c)) < 1.0);
                }
            }
        }
        count - 1
    }
}

fn simulate(on: &Auto, n: usize, cube: Cube) -> Result<u64> {
    let (vectors, words) = (|| Array::filled(on, n, V3([0.0; 3])), |len| Array::filled(on, len, 0u32));
    let (mut position, mut velocity, mut moved, mut turned) = (vectors()?, vectors()?, vectors()?, vectors()?);
    let cells = cube.0.pow(3);
    let (mut keys, mut order, mut starts) = (words(n)?, words(n)?, words(cells as usize + 1)?);
    let (mut neighbours, mut totals) = (words(n)?, Array::with_capacity(on, STEPS)?);
    tabulate(on, zip((&mut position, &mut velocity)), move |i| cube.particle(i))?;
    for _ in 0..STEPS {
        let out = zip((&mut moved, &mut turned, &mut keys, &mut order));
        transform(on, zip((&position, &velocity)).enumerate(), out, move |(i, (p, v))| {
            let (p, v) = cube.advance(p, v);
            (p, v, cube.cell(p.0.map(|c| c as u32)), i as u32)
        })?;
        sort_by_key(on, &mut keys, &mut order)?;
        gather(on, &order, zip((&moved, &turned)), zip((&mut position, &mut velocity)))?;
        lower_bound_each(on, &keys, 0..cells + 1, starts.view_mut().map_write(|i: usize| i as u32))?;
        let (positions, starts) = (position.view(), starts.view());
        transform(on, positions, &mut neighbours, move |p| cube.neighbours(p, positions, starts))?;
        reduce_into(on, neighbours.view().map(u64::from), totals.spare(), 0, op::plus)?;
    }
    on.iter(&totals).sum()
}

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let cube = Cube((1..).take_while(|side: &u32| 4 * side.pow(3) as usize <= n).count() as u32);
    bench.time(|| simulate(on, n, cube))
}
