//! Plain code that a naive kernel would make many times slower. It has no twin in C++, so compare the cases with each
//! other, and with their bytes.

use crate::bench::{Array, Bench, Case, LARGE_FOR_SLOW, Outcome, words};
use anyhow::ensure;
use scramjet::prelude::*;
use scramjet::{Plain, Result, op};
use std::array::from_fn;

const ROWS: usize = 1 << 24;
const PER_ROW: usize = 5;
const BINS: usize = 512;

pub const CASES: &[Case] = &[
    Case { name: "product_for_each", large: ROWS, run: product_by_for_each },
    Case { name: "product_tabulate", large: ROWS, run: product_by_tabulate },
    Case { name: "product_reduce", large: ROWS, run: product_by_reduce },
    Case { name: "reduce_288_bytes", large: LARGE_FOR_SLOW, run: wide_sum },
    Case { name: "fetch_add_u32", large: LARGE_FOR_SLOW, run: |bench| tally(bench, 1u32) },
    Case { name: "fetch_add_f32", large: LARGE_FOR_SLOW, run: |bench| tally(bench, 1f32) },
    Case { name: "fetch_add_f64", large: LARGE_FOR_SLOW, run: |bench| tally(bench, 1f64) },
];

/// A banded matrix of ones in CSR form, and a vector of ones.
struct Product {
    offsets: Array<u32>,
    columns: Array<u32>,
    values: Array<f64>,
    vector: Array<f64>,
}

impl Product {
    fn new(&Bench { on, n, .. }: &Bench) -> Result<Self> {
        let side = n.isqrt();
        let column = move |e: usize| ((e / PER_ROW + [n - side, n - 1, 0, 1, side][e % PER_ROW]) % n) as u32;
        Ok(Self {
            offsets: collect(on, tabulated(n + 1, |row| (PER_ROW * row) as u32))?,
            columns: collect(on, tabulated(PER_ROW * n, column))?,
            values: Vector::filled(on, PER_ROW * n, 1.0)?,
            vector: Vector::filled(on, n, 1.0)?,
        })
    }

    fn of_row(&self) -> impl Fn(usize) -> f64 + Plain {
        let (offsets, columns) = (self.offsets.view(), self.columns.view());
        let (values, vector) = (self.values.view(), self.vector.view());
        move |row| {
            let entries = offsets[row] as usize..offsets[row + 1] as usize;
            entries.fold(0.0, |sum, e| values[e].mul_add(vector[columns[e] as usize], sum))
        }
    }

    fn bytes_read(&self) -> usize {
        12 * (self.values.len() + self.vector.len())
    }
}

fn product_into(bench: &Bench, multiply: impl Fn(&Product, &mut Array<f64>) -> Result<()>) -> Outcome {
    let (product, mut out) = (Product::new(bench)?, bench.zeros(bench.n)?);
    let (us, ()) = bench.timer.time(|| multiply(&product, &mut out))?;
    let out = out.view();
    bench.check_each("the product", bench.n, move |row| out[row] == PER_ROW as f64)?;
    Ok((us, product.bytes_read() + 8 * bench.n))
}

fn product_by_for_each(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    product_into(bench, |product, out| {
        let (of_row, out) = (product.of_row(), out.atomic_view());
        for_each(on, 0..n, move |row| out.store(row, of_row(row)))
    })
}

fn product_by_tabulate(bench: &Bench) -> Outcome {
    product_into(bench, |product, out| tabulate(bench.on, out, product.of_row()))
}

fn product_by_reduce(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let product = Product::new(bench)?;
    let (us, sum) = timer.time(|| reduce(on, tabulated(n, product.of_row()), 0.0, op::plus))?;
    ensure!(sum == (PER_ROW * n) as f64, "the sum is wrong");
    Ok((us, product.bytes_read()))
}

/// Each word adds itself to one of 36 sums.
fn wide_sum(&Bench { on, n, timer }: &Bench) -> Outcome {
    type Sums = [u64; 36];
    let items = collect(on, words::<u32>(n, 1))?;
    let terms = items.view().map(|x| -> Sums { from_fn(|k| if x as usize % 36 == k { x.into() } else { 0 }) });
    let (us, sums) = timer.time(|| reduce(on, terms, [0; 36], |a: Sums, b: Sums| from_fn(|k| a[k] + b[k])))?;
    ensure!(sums.iter().sum::<u64>() == on.iter(&items).map(u64::from).sum()?, "the sums are wrong");
    Ok((us, 4 * n))
}

/// Counts random words in a few bins.
fn tally<T: scramjet::Atomic + Default + Into<f64>>(bench @ &Bench { on, n, timer }: &Bench, one: T) -> Outcome {
    let (items, mut bins) = (collect(on, words::<u32>(n, 1))?, bench.zeros::<T>(BINS)?);
    let (us, ()) = timer.time(|| {
        fill(on, &mut bins, T::default())?;
        let bins = bins.atomic_view();
        for_each(on, &items, move |x| _ = bins.fetch_add(x as usize % BINS, one))
    })?;
    ensure!(bins.to_vec()?.into_iter().map(T::into).sum::<f64>() == n as f64, "the counts are wrong");
    Ok((us, 4 * n))
}
