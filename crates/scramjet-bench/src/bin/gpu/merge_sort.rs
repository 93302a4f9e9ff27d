//! The sorts for which Thrust takes its merge sort, and the segmented sort.

use crate::bench::{Array, Bench, Case, LARGE_FOR_SLOW, Outcome, words};
use crate::check::rank;
use scramjet::prelude::*;
use scramjet_bench::input::between;

pub const CASES: &[Case] = &[
    Case { name: "sort_zip_u32_u32", large: LARGE_FOR_SLOW, run: rows },
    Case { name: "stable_sort_cmp_u32", large: LARGE_FOR_SLOW, run: comparator },
    Case { name: "segmented_sort_u32", large: LARGE_FOR_SLOW, run: segments },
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

fn segments(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    let mut starts = vec![0];
    while let Some(&start) = starts.last().filter(|&&start| start < n as i32) {
        starts.push((n as i32).min(start + between(2, starts.len() - 1, 1, 512) as i32));
    }
    sort_segments(bench, Vector::from_slice(on, &starts)?)
}

pub fn sort_segments(bench @ &Bench { on, n, timer }: &Bench, offsets: Array<i32>) -> Outcome {
    let (input, mut keys) = (words::<u32>(n, 1), bench.zeros(n)?);
    let (us, ()) =
        timer.time_restored(&mut keys, |keys| copy(on, input, keys), |keys| segmented_sort(on, keys, &offsets))?;
    let (offsets, keys) = (offsets.view(), keys.view());
    let in_segment =
        move |i: usize, key: u32| (rank(offsets, |start| start as usize <= i) as u64) << 32 | u64::from(key);
    bench.check_sorted(input.enumerate().map(move |(i, key)| in_segment(i, key)), move |i| in_segment(i, keys[i]))?;
    Ok((us, 8 * n + 4 * offsets.len()))
}
