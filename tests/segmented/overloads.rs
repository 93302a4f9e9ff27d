//! The forms that the other tests do not reach by name.

use crate::cases::{check, layouts, lengths, upload, words};
use crate::support::under_every_policy;
use proptest::prelude::*;
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(
    scans_of_segments,
    pairs_by_a_comparator,
    tops_of_segments,
    a_rank_by_a_comparator,
    runs_of_successors,
    needles_of_another_type
);

fn scans_of_segments(on: &Auto) {
    check(4, layouts(6000), |layout| {
        let (items, offsets, add) = (layout.words(), &upload(on, &layout.offsets), u32::wrapping_add);
        let [mut inclusive, mut from, mut exclusive] = [(); 3].map(|()| items.clone());
        for segment in layout.segments() {
            let mut sum = 0;
            for i in segment {
                exclusive[i] = add(7, sum);
                sum = add(sum, items[i]);
                (inclusive[i], from[i]) = (sum, add(7, sum));
            }
        }
        let [mut x, mut y, mut z] = [(); 3].map(|()| upload(on, &items));
        segmented_inclusive_scan_from(on, &x, offsets, &mut y, 7, add)?;
        segmented_inclusive_scan_in_place(on, &mut x, offsets, add)?;
        segmented_exclusive_scan_in_place(on, &mut z, offsets, 7, add)?;
        assert!(x.to_vec()? == inclusive && y.to_vec()? == from && z.to_vec()? == exclusive);
        Ok(())
    });
}

/// Keys with many ties, and their positions.
fn numbered(words: Vec<u32>) -> Vec<(u32, u32)> {
    words.iter().map(|x| x % 50).zip(0..).collect()
}

fn columns(on: &Auto, pairs: &[(u32, u32)]) -> [Vector<u32, Dynamic>; 2] {
    let (keys, values): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
    [upload(on, &keys), upload(on, &values)]
}

fn pairs_by_a_comparator(on: &Auto) {
    check(4, layouts(6000), |layout| {
        let mut pairs = numbered(layout.words());
        let [mut keys, mut values] = columns(on, &pairs);
        segmented_sort_by_key_by(on, &mut keys, &mut values, &upload(on, &layout.offsets), op::greater)?;
        layout.segments().for_each(|segment| pairs[segment].sort_by_key(|&(key, _)| Reverse(key)));
        assert!(keys.to_vec()?.into_iter().zip(values.to_vec()?).eq(pairs));
        Ok(())
    });
}

fn tops_of_segments(on: &Auto) {
    check(4, (layouts(6000), 1..5usize), |(layout, k)| {
        let (mut pairs, offsets) = (numbered(layout.words()), &upload(on, &layout.offsets));
        let mut tops = vec![(99, 99); k * layout.segments().count()];
        let ([keys, values], [mut top_keys, mut top_values]) = (columns(on, &pairs), columns(on, &tops));
        let mut alone = upload(on, &vec![99; tops.len()]);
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

fn a_rank_by_a_comparator(on: &Auto) {
    check(6, (lengths(), any::<u32>()), |(len, seed)| {
        let (mut items, n) = (words(len + 1, seed), seed as usize % (len + 1));
        let mut data = upload(on, &items);
        nth_element_by(on, &mut data, n, op::greater)?;
        let mut data = data.to_vec()?;
        items.sort_by_key(|&x| Reverse(x));
        data[..n].sort_by_key(|&x| Reverse(x));
        data[n + 1..].sort_by_key(|&x| Reverse(x));
        assert!(data == items);
        Ok(())
    });
}

/// The equality is neither reflexive, symmetric nor transitive.
fn runs_of_successors(on: &Auto) {
    check(6, (lengths(), any::<u32>()), |(len, seed)| {
        let (items, follows) = (Vec::from_iter(words(len, seed).iter().map(|x| x % 3)), |a: u32, b: u32| b == a + 1);
        let runs = || items.chunk_by(|&a, &b| follows(a, b));
        let (input, room) = (upload(on, &items), || Vector::with_capacity(on, len));
        let (mut firsts, mut lengths) = (Vector::with_capacity(on, len)?, room()?);
        run_length_encode_by(on, &input, firsts.spare(), lengths.spare(), follows)?;
        assert!(firsts.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(runs().map(|run| (run[0], run.len()))));

        let (mut starts, mut lengths) = (room()?, room()?);
        non_trivial_runs_by(on, &input, starts.spare(), lengths.spare(), follows)?;
        let spans = runs().scan(0, |start, run| Some((std::mem::replace(start, *start + run.len()), run.len())));
        assert!(starts.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(spans.filter(|&(_, len)| len > 1)));
        Ok(())
    });
}

fn needles_of_another_type(on: &Auto) {
    check(4, layouts(6000), |layout| {
        let mut records = numbered(layout.words());
        let ids = Vec::from_iter(records.iter().map(|record| record.0 as u8));
        let [mut lower, mut upper] = [(); 2].map(|()| vec![usize::MAX; layout.len]);
        let mut out = upload(on, &lower);
        for segment in layout.segments() {
            records[segment.clone()].sort();
            for i in segment.clone() {
                lower[i] = records[segment.clone()].partition_point(|record| record.0 < ids[i].into());
                upper[i] = records[segment.clone()].partition_point(|record| record.0 <= ids[i].into());
            }
        }
        let (records, ids, offsets) = (&upload(on, &records), &upload(on, &ids), &upload(on, &layout.offsets));
        segmented_lower_bound_by(on, records, offsets, ids, offsets, &mut out, |record, id| record.0 < id.into())?;
        assert!(out.to_vec()? == lower);
        segmented_upper_bound_by(on, records, offsets, ids, offsets, &mut out, |id, record| record.0 > id.into())?;
        assert!(out.to_vec()? == upper);
        Ok(())
    });
}
