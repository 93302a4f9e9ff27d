//! The cases whose peer is PyTorch. The size is the number of needles, and a name gives the shape at the large size.

use crate::bench::{Bench, Case, Outcome};
use crate::check::rank;
use scramjet::Side;
use scramjet::prelude::*;
use scramjet_bench::input::unit;

pub const CASES: &[Case] = &[
    Case {
        name: "searchsorted_f32_50000x300x1000",
        large: 50_000_000,
        run: |bench| search(bench, bench.n.div_ceil(1000), 300, 1000),
    },
    Case {
        name: "searchsorted_f32_1x16777216x16777216",
        large: 1 << 24,
        run: |bench| search(bench, 1, bench.n, bench.n),
    },
];

/// The positions are stored as `i32`, as in the faster of PyTorch's two forms.
fn search(bench @ &Bench { on, timer, .. }: &Bench, rows: usize, width: usize, needles_in_row: usize) -> Outcome {
    // Positive floats have the order of their bits.
    let mut by_row =
        collect(on, tabulated(rows * width, move |i| ((i / width) as u64) << 32 | u64::from(unit(1, i).to_bits())))?;
    sort(on, &mut by_row)?;
    let sorted = collect(on, by_row.view().map(|key| f32::from_bits(key as u32)))?;
    let n = rows * needles_in_row;
    let (needles, mut out) = (Bench { n, ..*bench }.units(2)?, bench.zeros::<i32>(n)?);
    let (us, ()) = timer.time(|| searchsorted(on, (&sorted, rows), (&needles, rows), &mut out, Side::Left))?;
    let (sorted, needles, out) = (sorted.view(), needles.view(), out.view());
    bench.check_each("the position", n, move |i| {
        let start = i / needles_in_row * width;
        out[i] as usize == rank(sorted.slice(start..start + width), |key| key < needles[i])
    })?;
    Ok((us, 4 * rows * width + 8 * n))
}
