//! The kernels of the example `kernels`, each launched several times. The checksum is a weighted sum of a sample.

#[path = "../../../../../examples/kernels/matrix.rs"]
mod matrix;
#[path = "../../../../../examples/kernels/n_body.rs"]
mod n_body;
#[path = "../../../../../examples/kernels/softmax.rs"]
mod softmax;
#[path = "../../../../../examples/kernels/stencil.rs"]
mod stencil;
#[path = "../../../../../examples/kernels/transpose.rs"]
mod transpose;

use crate::bench::{Array, Bench, Outcome};
use matrix::Shape;
use n_body::Body;
use scramjet::Result;
use scramjet::prelude::*;
use scramjet_bench::input::bits;
use std::array::from_fn;

const LAUNCHES: usize = 10;
const SAMPLES: usize = 1 << 16;
const SOFTMAX_COLUMNS: usize = 4096;

fn fraction(i: usize) -> f32 {
    (bits(50, i) % 4096) as f32 / 256.0
}

/// Times the launches, which write `out`.
fn time<T: Plain>(
    bench @ &Bench { on, n, .. }: &Bench,
    mut out: Array<T>,
    number: impl Fn(T) -> f64 + Plain,
    mut launch: impl FnMut(&mut Array<T>) -> Result<()>,
) -> Outcome {
    bench.time(|| {
        (0..LAUNCHES).try_for_each(|_| launch(&mut out))?;
        let out = out.view();
        let sample = tabulated(SAMPLES, move |k| number(out[bits(51, k) as usize % n]) * (k % 7 + 1) as f64);
        Ok(format!("{:.9}", reduce(on, sample, 0.0, op::plus)?))
    })
}

pub fn transpose(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let (matrix, shape) = (bench.column(50, 4096)?, Shape::new(bench.side(), n / bench.side())?);
    time(bench, Array::filled(on, n, 0)?, f64::from, |out| transpose::transpose(on, matrix.view(), shape, out))
}

pub fn stencil(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let (field, shape) = (collect(on, tabulated(n, fraction))?, Shape::new(bench.side(), n / bench.side())?);
    time(bench, Array::filled(on, n, 0.0)?, f64::from, |out| stencil::stencil(on, field.view(), shape, out))
}

pub fn softmax(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let (scores, columns) = (collect(on, tabulated(n, fraction))?, n.min(SOFTMAX_COLUMNS));
    time(bench, Array::filled(on, n, 0.0)?, f64::from, |out| {
        softmax::softmax(on, scores.view(), (n / columns, columns), out)
    })
}

pub fn n_body(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let body = |i: usize| Body { position: from_fn(|axis| fraction(4 * i + axis)), mass: fraction(4 * i + 3) };
    let (bodies, mut velocities) = (collect(on, tabulated(n, body))?, Array::filled(on, n, [0.0; 3])?);
    let distance = |body: Body| f64::from(body.position[0].abs());
    time(bench, bodies.try_clone()?, distance, |moved| {
        fill(on, &mut velocities, [0.0; 3])?;
        n_body::n_body(on, bodies.view(), 0.01, &mut velocities, moved)
    })
}
