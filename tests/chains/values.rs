//! The methods that give one value.

use crate::support::*;
use scramjet::prelude::*;
use std::array::from_fn;
use std::num::Wrapping;

under_every_policy!(updates_and_sums);
under_every_policy!(sums_and_counts, folds_wide_accumulators, reduces_in_order, finds, float_sums_are_pairwise);

fn sums_and_counts(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let x = case.keys();
        let (x_up, odd) = (up(on, &x), filtered(&x, is_odd));
        let got = on.iter(&x_up).filter(is_odd);
        assert_eq!(got.count()?, odd.len());
        let sum: u64 = odd.iter().map(|&x| u64::from(x)).sum();
        assert_eq!(got.map(|x| (u64::from(x), [1, -2])).sum()?, (sum, [1, -2].map(|k| k * odd.len() as i64)));
        assert_eq!(got.map(Wrapping).product()?, odd.iter().map(|&x| Wrapping(x)).product());
        Ok(())
    })
}

fn folds_wide_accumulators(on: &Auto) -> Outcome {
    type Sums = [u64; 40];
    fn step(sums: &mut Sums, x: u32) {
        sums[x as usize % 40] += u64::from(x);
    }
    for_all(on, |case| {
        let x = case.words();
        let got = on.iter(&up(on, &x)).filter(is_odd).fold_in_place([0; 40], step, |a, b| from_fn(|k| a[k] + b[k]))?;
        let mut want = [0; 40];
        filtered(&x, is_odd).into_iter().for_each(|x| step(&mut want, x));
        assert_eq!(got, want);
        Ok(())
    })
}

fn reduces_in_order(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (maps, keys) = (case.items(affine), case.keys());
        let (maps_up, is_kept) = (up(on, &maps), |map: Affine| is_odd(map.1));
        assert_eq!(on.iter(&maps_up).reduce(compose)?, maps.iter().copied().reduce(compose));
        let kept = filtered(&maps, is_kept).into_iter();
        assert_eq!(on.iter(&maps_up).filter(is_kept).reduce(compose)?, kept.reduce(compose));

        let (keys_up, key) = (up(on, &keys), |(_, key): (usize, u32)| key % 100);
        let (got, want) = (on.iter(&keys_up).enumerate(), keys.iter().copied().enumerate());
        assert_eq!(got.min_by_key(key)?, want.clone().min_by_key(|&item| key(item)));
        assert_eq!(got.max_by_key(key)?, want.max_by_key(|&item| key(item)));
        assert_eq!(on.iter(&keys_up).filter(is_odd).min()?, filtered(&keys, is_odd).into_iter().min());
        let signed = |key: u32| (key as i32).wrapping_add(i32::MAX);
        let want = filtered(&keys, is_odd).into_iter().map(signed).max();
        assert_eq!(on.iter(&keys_up).filter(is_odd).map(signed).max()?, want);
        Ok(())
    })
}

fn finds(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut x = ids(0, case.len);
        spoil(case, &mut x, |x| x | 1 << 31 | 1);
        let (x_up, odd, is_large) = (up(on, &x), filtered(&x, is_odd), |x: u32| x >> 31 == 1);
        let (got, at) = (on.iter(&x_up).filter(is_odd), odd.iter().position(|&x| is_large(x)));
        assert_eq!((got.position(is_large)?, got.find(is_large)?), (at, at.map(|at| odd[at])));
        assert_eq!((got.any(is_large)?, got.all(move |x| !is_large(x))?), (at.is_some(), at.is_none()));
        Ok(())
    })
}

/// One after another, `f32` ones add up to no more than 2^24.
fn float_sums_are_pairwise(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Sim { 40_000 } else { unless_small(20_000_000, 40_000) };
    let sum = |term: f32| on.iter(constant(term)).take(len).sum();
    assert_eq!(sum(1.0)?, len as f32);
    let (tenths, exact) = (sum(0.1)?, f64::from(0.1f32) * len as f64);
    assert!((f64::from(tenths) / exact - 1.0).abs() < 2e-6, "{tenths}");
    assert_eq!(sum(0.1)?.to_bits(), tenths.to_bits());
    Ok(())
}

/// With stored items and two columns of data, and with a closure that looks things up.
fn updates_and_sums(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (steps, before) = (case.words(), case.words());
        let after = mapped(&paired(&steps, &before), |(step, word)| word ^ step);
        let sum_of = |words: &[u32]| words.iter().copied().map(u64::from).sum::<u64>();
        let (steps, mut words, mut calls) = (up(on, &steps), up(on, &before), Vector::filled(on, case.len, 0u8)?);
        let flip = |step: u32, (word, calls): &mut (u32, u8)| {
            (*word, *calls) = (*word ^ step, *calls + 1);
            u64::from(*word)
        };
        assert_eq!(on.iter(&steps).update(zip((&mut words, &mut calls)), flip).sum()?, sum_of(&after));
        same(&words.to_vec()?, &after);
        same(&calls.to_vec()?, &vec![1; case.len]);

        let (steps, mut sum) = (steps.view(), scramjet::Scalar::new(on, 1)?);
        let flip_back = move |i: usize, word: &mut u32| u64::from(std::mem::replace(word, *word ^ steps[i]));
        on.iter(0..case.len).update(&mut words, flip_back).sum_into(&mut sum)?;
        assert_eq!((sum.read()?, words.to_vec()?), (sum_of(&after), before));
        let longer = on.iter(0..case.len + 1).update(&mut words, flip_back).sum();
        assert!(matches!(longer, Err(scramjet::Error::LengthMismatch { .. })));
        Ok(())
    })
}
