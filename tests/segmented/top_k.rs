//! The greatest items of each segment.

use crate::support::*;
use crate::{columns, numbered};
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(each_segment_has_its_top_k, tops_of_segments, tops_of_long_rows);

fn each_segment_has_its_top_k(on: &Auto) {
    for_any(6, (layouts(6000), 0..5usize), |(layout, k)| {
        let items = layout.words();
        let mut expected = vec![0; (layout.offsets.len() - 1) * k];
        let mut out = up(on, &expected);
        for (s, segment) in layout.segments().enumerate() {
            let mut segment = items[segment].to_vec();
            segment.sort_by_key(|x| Reverse(x % 8));
            segment.iter().take(k).enumerate().for_each(|(rank, &x)| expected[s * k + rank] = x);
        }
        segmented_top_k_on(on, &up(on, &items), &up(on, &layout.offsets), &mut out, k, |x| x % 8)?;
        assert!(out.to_vec()? == expected);
        Ok(())
    });
}

fn tops_of_segments(on: &Auto) {
    for_any(4, (layouts(6000), 1..5usize), |(layout, k)| {
        let (mut pairs, offsets) = (numbered(layout.words()), &up(on, &layout.offsets));
        let mut tops = vec![(99, 99); k * layout.segments().count()];
        let ([keys, values], [mut top_keys, mut top_values]) = (columns(on, &pairs), columns(on, &tops));
        let mut alone = up(on, &vec![99; tops.len()]);
        segmented_top_k_by_key(on, &keys, &values, offsets, &mut top_keys, &mut top_values, k)?;
        segmented_top_k(on, &keys, offsets, &mut alone, k)?;
        for (segment, slots) in layout.segments().zip(tops.chunks_mut(k)) {
            pairs[segment.clone()].sort_by_key(|&(key, _)| Reverse(key));
            slots.iter_mut().zip(&pairs[segment]).for_each(|(slot, &pair)| *slot = pair);
        }
        assert!(top_keys.to_vec()?.into_iter().zip(top_values.to_vec()?).eq(tops));
        assert!(alone.to_vec()? == top_keys.to_vec()?);
        Ok(())
    });
}

/// Rising keys pass every bound, and equal ones tie with it. The largest `k` is one more than a block keeps.
fn tops_of_long_rows(on: &Auto) -> Outcome {
    fn check<K: Ordered + Ord>(on: &Auto, keys: &[K], len: usize, k: usize) -> Outcome {
        let mut expected = vec![u32::MAX; keys.len().div_ceil(len) * k];
        let mut out = up(on, &expected);
        for (row, slots) in ids(0, keys.len()).chunks(len).zip(expected.chunks_mut(k)) {
            slots.iter_mut().zip(sorted_on(row, |i| Reverse(keys[i as usize]))).for_each(|(slot, i)| *slot = i);
        }
        segmented_top_k_by_key(on, &up(on, keys), counting(0), scramjet::chunks(len), discard(), &mut out, k)?;
        same(&out.to_vec()?, &expected);
        Ok(())
    }
    let longest = unless_small(if kind(on) == Kind::Host { 300_001 } else { 30_001 }, 9001);
    for (len, k) in [(longest, 1), (longest, 50), (4096, 256), (5000, 257), (longest, 1024), (3000, 1025)] {
        let random = words(len + len / 3, k as u32);
        for keys in [mapped(&random, |x| x % 5), ids(0, random.len()), vec![0; random.len()], random] {
            check(on, &keys, len, k)?;
        }
    }
    check(on, &mapped(&words(longest, 1), |x| (x as i8 / 32, x as i32 >> 12)), longest / 2, 70)
}
