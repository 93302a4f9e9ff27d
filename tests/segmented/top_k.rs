//! The greatest items of each segment.

use crate::support::*;
use crate::{columns, numbered};
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(each_segment_has_its_top_k, tops_of_segments);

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
