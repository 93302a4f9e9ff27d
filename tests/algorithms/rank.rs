//! Top-k and the n-th element.

use crate::support::*;
use proptest::prelude::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

under_every_policy!(top_k_starts_a_stable_sort, nth_element_parts_the_data, a_rank_by_a_comparator);
under_every_policy!(a_large_k_is_guessed_from_a_sample);

/// Keys that differ in their first digit, in their last, in few values or not at all; and a rank up to the length.
fn keys_and_rank() -> impl Strategy<Value = (Vec<u32>, usize)> {
    let masks = prop::sample::select(vec![u32::MAX, 0xff, 0x0100_0001, 0x0101_ff00, 0]);
    (prop_oneof![lengths_near_tiles(), 9000..20_000usize], masks, any::<u32>()).prop_flat_map(|(len, mask, seed)| {
        let keys: Vec<_> = words(len, seed).iter().map(|x| x & mask).collect();
        (Just(keys), prop_oneof![0..=len.min(3), 0..=len, Just(len)])
    })
}

fn top_k_starts_a_stable_sort(on: &Auto) {
    for_any(14, keys_and_rank(), |(keys, k)| {
        let mut expected: Vec<_> = keys.iter().copied().zip(0u32..).collect();
        expected.sort_by_key(|pair| Reverse(pair.0));
        let (mut best, mut indices) = (Vector::with_capacity(on, k)?, Vector::with_capacity(on, k)?);
        let asked = if k == keys.len() { usize::MAX } else { k };
        top_k_by_key(on, &up(on, &keys), counting(0u32), best.spare(), indices.spare(), asked)?;
        assert!(best.to_vec()?.into_iter().zip(indices.to_vec()?).eq(expected[..k].iter().copied()));
        Ok(())
    });
}

/// The last keys mislead the sample: it picks one place in each 32, and there they are far greater or far less.
fn a_large_k_is_guessed_from_a_sample(on: &Auto) -> Outcome {
    const K: usize = 2048;
    let is_sampled = |i: usize| scramjet_kernels::order::hash(i / 32, 0) as usize % 32 == i % 32;
    let masked = |mask: u32| mapped(&words(20_000, 7), |x| x & mask);
    let misleading = |flag: bool| {
        Vec::from_iter(masked(0xffff).iter().enumerate().map(|(i, x)| x | u32::from(is_sampled(i) == flag) << 31))
    };
    for keys in [masked(u32::MAX), masked(3), masked(0), Vec::from_iter(0..20_000), misleading(true), misleading(false)]
    {
        let mut expected: Vec<_> = keys.iter().copied().zip(0u32..).collect();
        expected.sort_by_key(|pair| Reverse(pair.0));
        let (mut best, mut indices) = (Vector::with_capacity(on, K)?, Vector::with_capacity(on, K)?);
        top_k_by_key(on, &up(on, &keys), counting(0u32), best.spare(), indices.spare(), K)?;
        assert!(best.to_vec()?.into_iter().zip(indices.to_vec()?).eq(expected[..K].iter().copied()));
    }
    Ok(())
}

fn nth_element_parts_the_data(on: &Auto) {
    for_any(10, keys_and_rank(), |(keys, n)| {
        let mut pairs: Vec<_> = keys.into_iter().zip(0u32..).collect();
        let mut data = up(on, &pairs);
        let outcome = nth_element_on(on, &mut data, n, |pair| pair.0);
        if n == pairs.len() {
            assert!(matches!(outcome, Err(Error::InvalidArgument { .. })));
            return Ok(());
        }
        let mut data = outcome.and(data.to_vec())?;
        pairs.sort();
        assert_eq!(data[n], pairs[n]);
        data[..n].sort();
        data[n..].sort();
        assert!(data == pairs);
        Ok(())
    });
}

#[test]
fn floats_and_long_keys_are_selected_in_the_default_order() -> scramjet::Result<()> {
    let mut floats: Vec<_> = words(10_000, 1).iter().map(|&x| -f64::from(x)).collect();
    (floats[5], floats[70], floats[900]) = (-0.0, f64::NAN, 0.0);
    let mut best = [1.0; 3];
    top_k(&Par, &floats, &mut best, 3)?;
    assert_eq!(best.map(f64::to_bits), [f64::NAN, -0.0, 0.0].map(f64::to_bits));
    assert!(matches!(top_k(&Par, &floats, &mut best, 4), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));

    let mut long: Vec<_> = words(10_000, 2).iter().map(|&x| [x % 2, 0, 0, 0, x]).collect();
    let (mut least, mut sorted) = ([[0; 5]; 4], long.clone());
    sorted.sort();
    top_k_on(&Par, &long, &mut least, 4, Reverse)?;
    nth_element(&Par, &mut long, 7000)?;
    assert_eq!((&least[..], long[7000]), (&sorted[..4], sorted[7000]));
    Ok(())
}

#[test]
fn a_key_that_changes_loses_no_item() {
    let (items, calls) = (words(20_000, 3), AtomicU64::new(0));
    let key = |_| hash(calls.fetch_add(1, Relaxed));
    assert!(matches!(top_k_on(&Seq, &items, &mut [0; 1500], 1500, key), Err(Error::UnsteadyKey { .. })));
    let (mut data, mut items) = (items.clone(), items);
    assert!(matches!(nth_element_on(&Seq, &mut data, 9000, key), Err(Error::UnsteadyKey { .. })));
    data.sort();
    items.sort();
    assert!(data == items);
}

fn a_rank_by_a_comparator(on: &Auto) {
    for_any(6, (lengths_near_tiles(), any::<u32>()), |(len, seed)| {
        let (mut items, n) = (words(len + 1, seed), seed as usize % (len + 1));
        let mut data = up(on, &items);
        nth_element_by(on, &mut data, n, op::greater)?;
        let mut data = data.to_vec()?;
        items.sort_by_key(|&x| Reverse(x));
        data[..n].sort_by_key(|&x| Reverse(x));
        data[n + 1..].sort_by_key(|&x| Reverse(x));
        assert!(data == items);
        Ok(())
    });
}
