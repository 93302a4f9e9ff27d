//! The histograms.

use crate::support::*;
use proptest::prelude::*;
use scramjet::prelude::*;
use scramjet::{Error, Number, Result};
use std::ops::RangeBounds;

under_every_policy!(counts_follow_the_model, integer_bins_are_exact, float_bins, by_edges, arguments_are_checked);

fn counted(bins: usize, numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts = vec![0; bins];
    numbers.filter(|&bin| bin < bins).for_each(|bin| counts[bin] += 1);
    counts
}

fn even<T: Number>(on: &Auto, items: &[T], bins: usize, span: impl RangeBounds<T>) -> Result<Vec<usize>> {
    let items = Vector::from_slice(on, items)?;
    try_written(on, bins, |out| histogram_even(on, &items, out, bins, span))
}

fn counts_follow_the_model(on: &Auto) -> Result<()> {
    let check = |(seed, len, bins): (u64, usize, usize)| {
        let items = Vec::from_iter(numbers(seed, len, bins as u32 + 4).into_iter().map(|x| x as i32 - 2));
        let expected = counted(bins, items.iter().map(|&x| x as usize));
        let items = Vector::from_slice(on, &items)?;
        assert!(try_written(on, bins, |out| bincount(on, &items, out, bins))? == expected);
        // Counts are kept in plain memory, which may hold anything, and else in scratch.
        let mut framed = Vector::from_slice(on, &vec![7; bins + 2])?;
        bincount(on, &items, framed.view_mut().skip(1), bins)?;
        assert!(framed.to_vec()? == [&[7], &expected[..], &[7]].concat());
        assert!(try_written(on, bins, |out| bincount(on, &items, out.map_write(|n| n), bins))? == expected);
        Ok(())
    };
    for (len, bins) in [(0, 5), (0, 9000), (5, 0), (100_001, 1), (70_000, 8223), (70_000, 8224), (70_000, 70_000)] {
        check((1, len, bins))?;
    }
    for_any(16, (any::<u64>(), lengths(15), lengths(10)), check);
    Ok(())
}

/// The items are those next to each edge, which the model finds by long division.
fn integer_bins_are_exact(on: &Auto) -> Result<()> {
    assert_eq!(even(on, &[0, 3, 4, 6, 7, 9, 10, -1], 3, 0..10)?, [2, 2, 2]);
    assert_eq!(even(on, &[i32::MIN, -1, 0, i32::MAX], 2, ..)?, [2, 2]);
    assert_eq!(even(on, &[5, 6], 4, 5..=6)?, [1, 0, 1, 0]);
    assert_eq!(even(on, &[0, u64::MAX / 3, u64::MAX / 3 + 1, u64::MAX], 3, ..)?, [2, 1, 1]);
    assert_eq!(even(on, &[i128::MIN, -1, 0, i128::MAX], 2, ..)?, [2, 2]);
    for_any(12, (any::<u128>(), 0..50u32, 1..200u128), |(bits, shift, bins)| {
        let near_edges = |span: u128| {
            let edge = move |k: u128| span / bins * k + (span % bins * k).div_ceil(bins);
            (0..bins).flat_map(move |k| [edge(k), edge(k + 1) - 1]).chain([span])
        };
        let (wide, narrow) = ((bits >> shift).max(bins), (bits >> 64 >> shift).max(bins));
        let expected = vec![2; bins as usize];
        let items = Vec::from_iter(near_edges(narrow).map(|x| x as u64));
        assert_eq!(even(on, &items, expected.len(), 0..narrow as u64)?, expected);
        let items = Vec::from_iter(near_edges(wide).map(|x| i128::MIN.wrapping_add_unsigned(x)));
        assert_eq!(even(on, &items, expected.len(), ..i128::MIN.wrapping_add_unsigned(wide))?, expected);
        Ok(())
    });
    Ok(())
}

fn float_bins(on: &Auto) -> Result<()> {
    let items = [f32::NAN, f32::NEG_INFINITY, -1e-9, -0.0, 0.25, 0.5, 1.0f32.next_down(), 1.0, f32::INFINITY];
    assert_eq!(even(on, &items, 2, 0.0..1.0)?, [2, 2]);
    assert_eq!(even(on, &items, 2, 0.0..=1.0)?, [2, 3]);
    assert_eq!(even(on, &[f32::MIN, -1e37, 1e37, f32::MAX], 2, f32::MIN..=f32::MAX)?, [2, 2]);
    assert_eq!(even(on, &[0, 1, 2, 3, 4].map(f32::from_bits), 2, 0.0..f32::from_bits(4))?, [2, 2]);
    for width in [3.0, 41.0, 47.0, 49.0, 97.0] {
        let edges = Vec::from_iter((0..=20u8).map(|k| f32::from(k) * width));
        assert_eq!(even(on, &edges, 20, 0.0..20.0 * width)?, [1; 20]);
    }
    Ok(())
}

fn by_edges(on: &Auto) -> Result<()> {
    for_any(12, (any::<u64>(), lengths(14), lengths(9)), |(seed, len, bins)| {
        let floats = |numbers: Vec<u32>| Vec::from_iter(numbers.into_iter().map(|x| x as f32));
        let (mut items, mut edges) = (floats(numbers(seed, len, 1000)), floats(numbers(!seed, bins + 1, 1000)));
        items.push(f32::NAN);
        edges.sort_by(f32::total_cmp);
        let bin = |x: &f32| edges.windows(2).position(|pair| (pair[0]..pair[1]).contains(x));
        let expected = counted(bins, items.iter().filter_map(bin));
        let (items, edges) = (Vector::from_slice(on, &items)?, Vector::from_slice(on, &edges)?);
        assert_eq!(try_written(on, bins, |out| histogram_by_edges(on, &items, &edges, out))?, expected);
        Ok(())
    });
    Ok(())
}

fn arguments_are_checked(on: &Auto) -> Result<()> {
    let items = Vector::from_slice(on, &[1.0f32, 3.0, 2.0])?;
    let with_edges = |count: usize| try_written(on, 2, |out| histogram_by_edges(on, &items, items.slice(..count), out));
    for (result, cause) in [
        (even(on, &[1], 0, 0..1), "0 bins"),
        (even(on, &[1], 1, 1..1), "span"),
        (even(on, &[1.0f32], 1, 1.0..=1.0), "span"),
        (even(on, &[1.0f32], 1, 0.0..f32::NAN), "span"),
        (even(on, &[1.0f32], 1, 0.0..f32::INFINITY), "span"),
        (even(on, &[1.0f32], 1, 0.0..), "span"),
        (with_edges(0), "needs an edge"),
        (with_edges(3), "edge 2 "),
    ] {
        assert!(matches!(&result, Err(Error::InvalidArgument { reason, .. }) if reason.contains(cause)), "{result:?}");
    }
    let result = try_written(on, 2, |out| histogram_even(on, &items, out, 3, 0.0..1.0));
    assert!(matches!(result, Err(Error::OutputTooShort { needed: 3, len: 2, .. })));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn counts_have_64_bits() -> Result<()> {
    let on: Auto = "cuda".parse()?;
    let len = unless_small(1 << 33, 1 << 17) + 5;
    assert_eq!(try_written(&on, 2, |out| bincount(&on, constant(1).take(len), out, 2))?, [0, len]);
    Ok(())
}

/// With so many threads and bins, the counters are shared.
#[test]
fn many_threads_count_into_many_bins() -> Result<()> {
    let items = mapped(&words(600_000, 1), |x| if x % 3 == 0 { x % 150_100 } else { 7 });
    let (pool, mut counts) = (rayon::ThreadPoolBuilder::new().num_threads(12).build().unwrap(), vec![9; 150_000]);
    pool.install(|| bincount(&Par, &items, &mut counts, 150_000))?;
    assert!(counts == counted(150_000, items.iter().map(|&x| x as usize)));
    Ok(())
}
