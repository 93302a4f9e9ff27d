//! Conjugate gradient on a 5-point Laplacian. The size counts rows; the checksum is the mean of the solution.

use crate::bench::{Array, Bench, Outcome, Slice};
use scramjet::prelude::*;
use scramjet::{Result, Scalar};
use scramjet_bench::input::bits;
use std::mem::swap;

const ITERATIONS: usize = 200;

/// A sparse matrix in CSR form.
#[derive(Clone, Copy)]
struct Matrix<'a> {
    offsets: Slice<'a, u32>,
    columns: Slice<'a, u32>,
    values: Slice<'a, f64>,
}

impl Matrix<'_> {
    fn row_times(self, row: usize, vector: Slice<f64>) -> f64 {
        let entries = self.offsets[row] as usize..self.offsets[row + 1] as usize;
        let terms = self.values[entries.clone()].iter().zip(&self.columns[entries]);
        terms.fold(0.0, |sum, (value, &column)| value.mul_add(vector[column as usize], sum))
    }
}

/// The `x` for which `a x = b`, as nearly as the iterations get.
fn solve(on: &Auto, a: Matrix, b: &Array<f64>) -> Result<Array<f64>> {
    let (mut x, mut q) = (Array::filled(on, b.len(), 0.0)?, Array::filled(on, b.len(), 0.0)?);
    let (mut r, mut p) = (collect(on, b)?, collect(on, b)?);
    let (mut rr, mut rr_next, mut pq) = (Scalar::new(on, 0.0)?, Scalar::new(on, 0.0)?, Scalar::new(on, 0.0)?);
    on.iter(&r).map(|r| r * r).sum_into(&mut rr)?;
    for _ in 0..ITERATIONS {
        let direction = p.view();
        let multiply = move |row, q: &mut f64| {
            *q = a.row_times(row, direction);
            *q * direction[row]
        };
        on.iter(0..b.len()).update(&mut q, multiply).sum_into(&mut pq)?;

        let (old, pq) = (rr.view(), pq.view());
        let alpha = move || old.get() / pq.get();
        let descend = move |q: f64, r: &mut f64| {
            *r -= alpha() * q;
            *r * *r
        };
        on.iter(&q).update(&mut r, descend).sum_into(&mut rr_next)?;

        let new = rr_next.view();
        let step = move |r: f64, (x, p): (f64, f64)| (x + alpha() * p, r + new.get() / old.get() * p);
        transform_in_place_with(on, &r, zip((&mut x, &mut p)), step)?;
        swap(&mut rr, &mut rr_next);
    }
    Ok(x)
}

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    // Each row has five candidates for an entry: its cell of the grid, and the four around it.
    let side = bench.side();
    let is_entry = move |e: usize| {
        let (x, y) = (e / 5 % side, e / 5 / side);
        [y > 0, x > 0, true, x + 1 < side, y + 1 < n / side][e % 5]
    };
    let column = move |e: usize| (e / 5 + [0, side - 1, side, side + 1, 2 * side][e % 5] - side) as u32;
    let (mut entries, mut offsets) = (Array::with_capacity(on, 5 * n)?, Array::with_capacity(on, n + 1)?);
    copy_if(on, 0..5 * n, entries.spare(), is_entry)?;
    lower_bound_each(on, &entries, tabulated(n + 1, |row| 5 * row), offsets.spare().map_write(|i: usize| i as u32))?;
    let columns = collect(on, entries.view().map(column))?;
    let values = collect(on, entries.view().map(|e| if e % 5 == 2 { 4.0 } else { -1.0 }))?;
    let a = Matrix { offsets: offsets.view(), columns: columns.view(), values: values.view() };
    let b = collect(on, tabulated(n, |i| (bits(2, i) >> 40) as f64 / f64::from(1 << 24)))?;
    bench.time(|| Ok(format!("{:.6}", reduce(on, &solve(on, a, &b)?, 0.0, op::plus)? / n as f64)))
}
