//! The sorts for which Thrust takes its merge sort.

use crate::bench::{Array, Bench, Case, LARGE_FOR_SLOW, Outcome, words};
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case { name: "sort_zip_u32_u32", large: LARGE_FOR_SLOW, run: rows },
    Case { name: "stable_sort_cmp_u32", large: LARGE_FOR_SLOW, run: comparator },
];

fn rows(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let mut columns: [Array<u32>; 2] = [bench.zeros(n)?, bench.zeros(n)?];
    let (us, ()) = timer.time_restored(
        &mut columns,
        |[a, b]| copy(on, words(n, 1), a).and(copy(on, words(n, 2), b)),
        |[a, b]| sort(on, zip((a, b))),
    )?;
    let [a, b] = columns.each_ref().map(Array::view);
    let joined = |(a, b): (u32, u32)| u64::from(a) << 32 | u64::from(b);
    bench.check_sorted(zip((words(n, 1), words(n, 2))).map(joined), move |i| joined((a[i], b[i])))?;
    Ok((us, 16 * n))
}

fn comparator(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (input, mut keys) = (words::<u32>(n, 1), bench.zeros(n)?);
    let (us, ()) =
        timer.time_restored(&mut keys, |keys| copy(on, input, keys), |keys| sort_by(on, keys, |a, b| a < b))?;
    let keys = keys.view();
    bench.check_sorted(input.map(u64::from), move |i| keys[i].into())?;
    Ok((us, 8 * n))
}
