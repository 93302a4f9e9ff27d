//! `reduce_by_key`.

use crate::support::*;
use proptest::prelude::*;
use scramjet::prelude::*;
use scramjet::{Error, Result};

under_every_policy!(follows_the_model, large_values, each_pair_is_compared_once, lengths_are_checked, floats_repeat);

/// Keys that rise by one inside a run, in runs of this mean length.
fn keys_in_runs(seed: u64, len: usize, mean: u64) -> Vec<u32> {
    let mut key = 0;
    Vec::from_iter((0..len).map(|i| {
        key += 1 + u32::from(random_bits(seed, i).is_multiple_of(mean));
        key
    }))
}

/// The indices of each run.
fn runs(keys: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    keys.chunk_by(|&a, &b| follows(a, b)).scan(0, |end, run| Some((std::mem::replace(end, *end + run.len()), *end)))
}

fn follows(previous: u32, key: u32) -> bool {
    assert!(previous < key && key <= previous + 2, "these keys are not neighbours");
    key == previous + 1
}

/// Values are intervals, so an operand that is out of order, or no value at all, shows.
fn joined(a: (u16, u16), b: (u16, u16)) -> (u16, u16) {
    assert_eq!(a.1, b.0);
    (a.0, b.1)
}

fn follows_the_model(on: &Auto) -> Result<()> {
    let check = |(seed, len, mean)| {
        let keys = keys_in_runs(seed, len, mean);
        let (firsts, intervals): (Vec<_>, Vec<_>) = runs(&keys).map(|(i, j)| (keys[i], (i as u16, j as u16))).unzip();
        let values = Vec::from_iter((0..len).map(|i| (i as u16, (i + 1) as u16)));
        let (keys, values) = (Vector::from_slice(on, &keys)?, Vector::from_slice(on, &values)?);
        let (mut x, mut y) = (Vector::with_capacity(on, firsts.len())?, Vector::with_capacity(on, firsts.len())?);
        assert_eq!(reduce_by_key_by(on, &keys, &values, x.spare(), y.spare(), follows, joined)?, firsts.len());
        assert!(x.to_vec()? == firsts && y.to_vec()? == intervals);
        Ok(())
    };
    for (len, mean) in [(0, 1), (3072, 9), (12_288, u64::MAX), (12_289, 1), (70 << 12, 50_000)] {
        check((1, len, mean))?;
    }
    for_any(40, (any::<u64>(), lengths(15), prop::sample::select(&[1, 2, 16, 300, 9000])), check);
    Ok(())
}

fn large_values(on: &Auto) -> Result<()> {
    for_any(12, (any::<u64>(), lengths(10), prop::sample::select(&[1, 5, 400])), |(seed, len, mean)| {
        let keys = keys_in_runs(seed, len, mean);
        let expected = Vec::from_iter(runs(&keys).map(|(i, j)| ([i as u64; 20], j)));
        let values = tabulated(len, |i| ([i as u64; 20], i + 1));
        let (keys, mut out) = (Vector::from_slice(on, &keys)?, Vector::with_capacity(on, expected.len())?);
        reduce_by_key_by(on, &keys, values, discard(), out.spare(), follows, |a, b| (a.0, b.1))?;
        assert!(out.to_vec()? == expected);
        Ok(())
    });
    Ok(())
}

/// The answers depend on the order of the calls, and so cannot be repeated.
fn each_pair_is_compared_once(on: &Auto) -> Result<()> {
    let (len, mut calls) = (50_000, Vector::filled(on, 1, 0u32)?);
    let (mut starts, mut sizes) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
    let counter = calls.atomic_view();
    let eq = move |_, _| counter.fetch_add(0, 1) % 3 != 0;
    let count = reduce_by_key_by(on, 0..len as u32, constant(1), starts.spare(), sizes.spare(), eq, op::plus)?;
    assert_eq!((calls.to_vec()?[0] as usize, count), (len - 1, 1 + (len - 1).div_ceil(3)));
    let ends = starts.to_vec()?.into_iter().zip(sizes.to_vec()?).fold(0, |end, (start, size): (u32, u32)| {
        assert_eq!(start, end);
        start + size
    });
    assert_eq!(ends as usize, len);
    Ok(())
}

fn lengths_are_checked(on: &Auto) -> Result<()> {
    let keys = Vector::from_slice(on, &Vec::from_iter((0..30_000).map(|i| i / 2)))?;
    let values = Vector::filled(on, keys.len(), 1.0f32)?;
    for room in [0, 1, 2047, 2048, 14_999] {
        let (mut x, mut y) = (Vector::filled(on, 15_000, -1)?, Vector::filled(on, 15_000, -1.0)?);
        let result = reduce_by_key(on, &keys, &values, x.slice_mut(..room), y.slice_mut(..room), op::plus);
        assert!(matches!(result, Err(Error::OutputTooShort { needed: 15_000, len, .. }) if len == room));
        assert!(x.to_vec()?[room..].iter().all(|&x| x == -1) && y.to_vec()?[room..].iter().all(|&y| y == -1.0));
        let result = reduce_by_key(on, &keys, values.slice(1..), &mut x, &mut y, op::plus);
        assert!(matches!(result, Err(Error::LengthMismatch { .. })));
    }
    Ok(())
}

fn floats_repeat(on: &Auto) -> Result<()> {
    let keys = Vector::from_slice(on, &Vec::from_iter((0..60_000).map(|i| i / 25_001)))?;
    let values = Vector::from_slice(on, &[1e8, 1.0, -1e8, 1.0f32].repeat(15_000))?;
    let sums = || {
        let (mut x, mut y) = (Vector::with_capacity(on, 3)?, Vector::with_capacity(on, 3)?);
        reduce_by_key(on, &keys, &values, x.spare(), y.spare(), op::plus)?;
        y.to_vec()
    };
    for _ in 0..3 {
        assert_eq!(sums()?, sums()?);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn lengths_have_64_bits() -> Result<()> {
    let on: Auto = "cuda".parse()?;
    let bits = unless_small(30, 14);
    let (keys, mut sizes) = (tabulated((2 << bits) + 1, move |i| i >> bits), Vector::with_capacity(&on, 3)?);
    reduce_by_key(&on, keys, constant(1u32), discard(), sizes.spare(), op::plus)?;
    assert_eq!(sizes.to_vec()?, [1 << bits, 1 << bits, 1]);
    Ok(())
}
