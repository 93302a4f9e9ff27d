//! Sorts of primitive keys.

use crate::bench::{Array, Bench, Case, LARGE, Outcome, long_words, numbers, words};
use scramjet::prelude::*;

pub const CASES: &[Case] = &[
    Case { name: "sort_u32", large: LARGE, run: |bench| narrow_keys(bench, 32) },
    Case { name: "sort_u32_20bit", large: LARGE, run: |bench| narrow_keys(bench, 20) },
    Case { name: "sort_u64", large: LARGE, run: wide_keys },
    Case { name: "sort_by_key_u32_u32", large: LARGE, run: pairs },
];

fn narrow_keys(bench @ &Bench { on, n, timer }: &Bench, bits: u32) -> Outcome {
    let (input, mut keys) = (numbers::<u32>(n, 1, 0, 1 << bits), bench.zeros(n)?);
    let (us, ()) = timer.time_restored(&mut keys, |keys| copy(on, input, keys), |keys| sort(on, keys))?;
    let keys = keys.view();
    bench.check_sorted(input.map(u64::from), move |i| keys[i].into())?;
    Ok((us, 8 * n))
}

fn wide_keys(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (input, mut keys) = (long_words(n, 1), bench.zeros(n)?);
    let (us, ()) = timer.time_restored(&mut keys, |keys| copy(on, input, keys), |keys| sort(on, keys))?;
    let keys = keys.view();
    bench.check_sorted(input, move |i| keys[i])?;
    Ok((us, 16 * n))
}

fn pairs(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let mut pairs: [Array<u32>; 2] = [bench.zeros(n)?, bench.zeros(n)?];
    let (us, ()) = timer.time_restored(
        &mut pairs,
        |[keys, values]| copy(on, words(n, 1), keys).and(copy(on, words(n, 2), values)),
        |[keys, values]| sort_by_key(on, keys, values),
    )?;
    bench.check_sorted_pairs(collect(on, words(n, 1))?, 2, pairs[0].view(), pairs[1].view())?;
    Ok((us, 16 * n))
}
