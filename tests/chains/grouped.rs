//! Groups, with few keys, which are hashed, and with many, which are sorted.

use crate::support::*;
use itertools::Itertools;
use scramjet::prelude::*;
use std::fmt::Debug;
use std::num::Wrapping;

under_every_policy!(keeps_order, at_every_number_of_groups, in_buckets, aggregates, as_keys_turn_up);
under_every_policy!(integer_sums_carry, keeps_the_first_key, float_sums_repeat, nearly_all_distinct);

/// The keys in order, each with the fold of its values.
fn model<K: Ord + std::hash::Hash, V>(pairs: impl Iterator<Item = (K, V)>, op: impl Fn(V, V) -> V) -> Vec<(K, V)> {
    let groups = pairs.into_grouping_map().reduce(|a, _, b| op(a, b));
    groups.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).collect()
}

#[track_caller]
fn are<K: Plain + PartialEq + Debug, V: Plain + PartialEq + Debug>(
    got: (Items<K>, Items<V>),
    want: &[(K, V)],
) -> Outcome {
    assert_eq!(got.0.len(), got.1.len());
    same(&paired(&got.0.to_vec()?, &got.1.to_vec()?), want);
    Ok(())
}

/// An operator that does not commute, after a filter.
fn check_order(on: &Auto, keys: &[u32], maps: &[Affine]) -> Outcome {
    let is_kept = |(_, map): (u32, Affine)| !map.1.is_multiple_of(8);
    let got = on.iter(zip((&up(on, keys), &up(on, maps)))).filter(is_kept).grouped().reduce(compose)?;
    are(got, &model(filtered(&paired(keys, maps), is_kept).into_iter(), compose))
}

fn keeps_order(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| check_order(on, &case.keys(), &case.items(affine)))
}

/// Around the sizes of a block's table and of a core's, with keys that differ only in their high bits, and with no key
/// left over to mark an empty slot.
fn at_every_number_of_groups(on: &Auto) -> Outcome {
    let (len, counts): (u32, &[u32]) = match kind(on) {
        Kind::Sim => (9000, &[33, 3050, 3150][..]),
        _ => unless_small((140_000, &[2, 33, 700, 3050, 3104, 3105, 3150, 16_384, 16_385][..]), (9000, &[33, 3150])),
    };
    for &groups in counts {
        let keys =
            Vec::from_iter((0..len).map(|i| ((i * 7919 % groups) << 17).wrapping_sub(u32::from(i % groups == 0))));
        check_order(on, &keys, &Case::new(len as usize, 1, groups.into()).items(affine))?;
    }
    Ok(())
}

/// A GPU puts this many pairs in buckets. The keys are spread evenly, or a third are the same, or most occur once or
/// twice.
fn in_buckets(on: &Auto) -> Outcome {
    let len: u32 = if kind(on) == Kind::Gpu { 5_000_001 } else { 9001 };
    let cases = [(len / 100, false), (len / 100, true), (len, false)];
    for &(groups, is_skewed) in unless_small(&cases[..], &cases[1..2]) {
        let group = move |i: u32| if is_skewed && i.is_multiple_of(3) { 0 } else { scramble(i) % groups };
        let mut want = vec![None; groups as usize];
        for i in 0..len {
            let fold = &mut want[group(i) as usize];
            *fold = Some(fold.map_or((i | 1, i), |so_far| compose(so_far, (i | 1, i))));
        }
        let want = Vec::from_iter((0..groups).zip(want).filter_map(|(group, fold)| Some((group << 8, fold?))));
        let pairs = on.iter(0..len + 9).map(move |i| (group(i) << 8, (i | 1, i)));
        are(pairs.take(len as usize).grouped().reduce(compose)?, &want)?;
        are(pairs.filter(move |(_, (_, i))| i < len).grouped().reduce(compose)?, &want)?;

        let mut sums = vec![0; groups as usize];
        (0..len).for_each(|i| sums[group(i) as usize] += u64::from(!i));
        let want = Vec::from_iter((0..groups).zip(sums).filter(|&(_, sum)| sum != 0));
        are(on.iter(0..len).map(move |i| (group(i), u64::from(!i))).grouped().sum()?, &want)?;
    }
    Ok(())
}

/// The sort's first pass reads stored columns where they lie, even if all keys agree in its digit, or in a later one.
fn nearly_all_distinct(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Gpu { unless_small(5_000_001, 20_001) } else { 20_001 };
    for mask in [u32::MAX, 0xffff_ff00, 0xff00_ffff] {
        let keys = mapped(&ids(0, len), |i| scramble(i - u32::from(i % 500 == 1)) & mask);
        let maps = Case::new(len, 1, mask.into()).items(affine);
        let got = on.iter(zip((&up(on, &keys), &up(on, &maps)))).grouped().reduce(compose)?;
        are(got, &model(paired(&keys, &maps).into_iter(), compose))?;
    }
    Ok(())
}

/// Sums start in folds that each thread has to itself, or each warp, and move when a block has met too many keys.
fn as_keys_turn_up(on: &Auto) -> Outcome {
    for (most, every) in [(1, 1), (12, 1), (13, 1), (13, 200), (300, 60), (1000, 8), (1000, 1)] {
        let pairs = mapped(&ids(0, 13_000), |i| (scramble(i) % (i / every + 1).min(most), u64::from(i)));
        let (stored, want) = (up(on, &pairs), model(pairs.into_iter(), op::plus));
        are(on.iter(&stored).grouped().sum()?, &want)?;
        let as_float = |(key, value): (u32, u64)| (key, value as f64);
        are(on.iter(&stored).map(as_float).grouped().sum()?, &mapped(&want, as_float))?;
    }
    Ok(())
}

/// A device adds these a word at a time. The tuple has padding, and the terms have both signs and every size.
fn integer_sums_carry(on: &Auto) -> Outcome {
    type Terms = (i32, i64, [Wrapping<u64>; 2], Wrapping<u32>, usize);
    fn terms(word: u32) -> Terms {
        let long = u64::from(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let signed = long as i64 >> (20 + word % 44);
        (word as i32 >> 20, signed, [Wrapping(long), Wrapping(u64::MAX)], Wrapping(word), word as usize)
    }
    fn plus(a: Terms, b: Terms) -> Terms {
        (a.0 + b.0, a.1 + b.1, [a.2[0] + b.2[0], a.2[1] + b.2[1]], a.3 + b.3, a.4 + b.4)
    }
    for_all(on, |case| {
        let pairs = paired(&case.keys(), &case.words());
        let want = model(pairs.iter().map(|&(key, word)| (key % 500, terms(word))), plus);
        let (keys, sums) = on.iter(&up(on, &pairs)).map(|(key, word)| (key % 500, terms(word))).grouped().sum()?;
        // The parts are compared where they are, so that no padding is downloaded.
        let want_sums = up(on, &mapped(&want, |(_, sum)| sum));
        assert!(keys.to_vec()? == mapped(&want, |(key, _)| key) && equal(on, &sums, &want_sums)?);
        Ok(())
    })
}

fn aggregates(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (keys, values) = (case.keys(), case.words());
        let (keys_up, values_up, pairs) = (up(on, &keys), up(on, &values), paired(&keys, &values));
        let (got, want) = (on.iter(zip((&keys_up, &values_up))), || pairs.iter().copied());
        are(got.grouped().min()?, &model(want(), u32::min))?;
        are(got.grouped().max()?, &model(want(), u32::max))?;
        are(got.grouped().count()?, &model(want().map(|(key, _)| (key, 1)), op::plus))?;

        // These keys have no padding, which initcheck would report when they are downloaded.
        let spread =
            |(key, value): (u32, u32)| ((u16::from(is_odd(value)), key as i16), [value.into(), 1, u64::from(key)]);
        let sums = model(want().map(spread), |a, b| std::array::from_fn(|k| a[k] + b[k]));
        are(got.map(spread).grouped().sum()?, &sums)
    })
}

/// Only its family counts.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Name {
    family: u32,
    given: u32,
}

impl Ordered for Name {
    type Key = u32;

    fn key(self) -> u32 {
        self.family
    }
}

fn keeps_the_first_key(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let names = mapped(&paired(&case.keys(), &ids(0, case.len)), |(family, given)| Name { family, given });
        let groups = model(names.iter().map(|&name| (name.family, (name, 1))), |a, b| (a.0, a.1 + b.1));
        are(on.iter(&up(on, &names)).counts()?, &mapped(&groups, |(_, group)| group))
    })?;
    let (keys, counts) = on.iter(&up(on, &[-f32::NAN, -0.0, 1.0, 0.0, f32::NAN])).counts()?;
    assert_eq!(mapped(&keys.to_vec()?, f32::to_bits), [-0.0, 1.0, -f32::NAN].map(f32::to_bits));
    assert_eq!(counts.to_vec()?, [2, 1, 2]);
    Ok(())
}

fn float_sums_repeat(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Sim { 9000 } else { unless_small(400_000, 9000) };
    for groups in [5, 900, 30_000] {
        let pairs = mapped(&words(len, groups), |word| (word % groups, (word as f32).sqrt()));
        let stored = up(on, &pairs);
        let sums = || on.iter(&stored).grouped().sum()?.1.to_vec();
        let first = sums()?;
        same(&mapped(&sums()?, f32::to_bits), &mapped(&first, f32::to_bits));
        let exact = model(pairs.iter().map(|&(key, value)| (key, f64::from(value))), op::plus);
        assert!(first.iter().zip_eq(exact).all(|(&sum, (_, exact))| (f64::from(sum) / exact - 1.0).abs() < 1e-4));
    }
    Ok(())
}
