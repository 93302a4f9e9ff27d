//! The binary searches in one range.

use crate::support::*;
use proptest::prelude::*;
use scramjet::__private::{Tuned, tuning};
use scramjet::prelude::*;
use scramjet::{Error, Result};

tuning!(SmallRoot { threads: 64, bytes_per_thread: 16, resident_blocks: 2, sample_bytes: 64 });

under_every_policy!(
    one_needle,
    many_needles,
    an_order_of_the_callers,
    a_long_range,
    deep_trees,
    sorted_needles,
    needles_of_their_own_type,
    nan_is_last,
    unsorted_input,
    lengths_are_checked,
);

/// A root of 16 samples, so that a few thousand items make a tree of several levels.
fn with_a_small_root(on: &Auto) -> Tuned<Auto, SmallRoot> {
    Tuned(on.clone(), SmallRoot)
}

fn sorted_numbers(seed: u64, len: usize, limit: u32) -> Vec<u32> {
    let mut sorted = Vec::from_iter(numbers(seed, len, limit).into_iter().map(|x| x + 1));
    sorted.sort_unstable();
    sorted
}

fn model(sorted: &[u32], needle: u32) -> (usize, usize) {
    (sorted.partition_point(|&x| x < needle), sorted.partition_point(|&x| x <= needle))
}

fn limits() -> impl Strategy<Value = u32> {
    prop::sample::select(&[1, 7, 1000, 1 << 20])
}

fn one_needle(on: &Auto) -> Result<()> {
    for_any(40, (any::<u64>(), lengths(13), limits()), |(seed, len, limit)| {
        let (host, needle) = (sorted_numbers(seed, len, limit), numbers(!seed, 1, limit + 2)[0]);
        let (sorted, (lower, upper)) = (Vector::from_slice(on, &host)?, model(&host, needle));
        assert_eq!((lower_bound(on, &sorted, needle)?, upper_bound(on, &sorted, needle)?), (lower, upper));
        assert_eq!(equal_range(on, &sorted, needle)?, (lower, upper));
        assert_eq!(binary_search(on, &sorted, needle)?, lower < upper);
        Ok(())
    });
    Ok(())
}

fn many_needles(on: &Auto) -> Result<()> {
    for_any(20, (any::<u64>(), lengths(14), lengths(12), limits()), |(seed, len, count, limit)| {
        let (sorted, needles) = (sorted_numbers(seed, len, limit), numbers(!seed, count, limit + 2));
        let expected = Vec::from_iter(needles.iter().map(|&needle| model(&sorted, needle)));
        let (sorted, needles) = (&Vector::from_slice(on, &sorted)?, &Vector::from_slice(on, &needles)?);
        let lower = try_written(on, count, |out| lower_bound_each(on, sorted, needles, out))?;
        let upper = try_written(on, count, |out| upper_bound_each(on, sorted, needles, out))?;
        let found = try_written(on, count, |out| binary_search_each(on, sorted, needles, out))?;
        assert!(lower.into_iter().zip(upper).eq(expected.iter().copied()));
        assert!(found.into_iter().eq(expected.iter().map(|(lower, upper)| lower < upper)));
        assert!(try_written(on, count, |out| equal_range_each(on, sorted, needles, out))? == expected);
        Ok(())
    });
    Ok(())
}

fn an_order_of_the_callers(on: &Auto) -> Result<()> {
    for_any(12, (any::<u64>(), lengths(13), lengths(10), limits()), |(seed, len, count, limit)| {
        // The complements fall, and the order ignores their last bit.
        let (sorted, needles) = (sorted_numbers(seed, len, limit), numbers(!seed, count + 1, limit + 2));
        let halves = Vec::from_iter(sorted.iter().map(|x| x / 2));
        let bounds = Vec::from_iter(needles.iter().map(|needle| model(&halves, needle / 2)));
        let found = Vec::from_iter(bounds.iter().map(|(lower, upper)| lower < upper));
        let complements = |items: &[u32]| Vector::from_slice(on, &Vec::from_iter(items.iter().map(|x| !x)));
        let (first, less) = (!needles[0], |a: u32, b: u32| a / 2 > b / 2);
        let (sorted, needles) = (&complements(&sorted)?, &complements(&needles)?);
        assert_eq!(equal_range_by(on, sorted, first, less)?, bounds[0]);
        assert_eq!(binary_search_by(on, sorted, first, less)?, found[0]);
        assert!(try_written(on, count + 1, |out| equal_range_each_by(on, sorted, needles, out, less))? == bounds);
        assert!(try_written(on, count + 1, |out| binary_search_each_by(on, sorted, needles, out, less))? == found);
        Ok(())
    });
    Ok(())
}

/// Checks the lower bounds of random needles, and of the items at both ends, in a view at some offset.
fn check_lower_bounds<P: Policy>(on: &P, (seed, len, count, limit): (u64, usize, usize, u32)) -> Result<()> {
    let (sorted, skipped) = (sorted_numbers(seed, len + 1, limit), seed as usize % 2);
    let mut needles = numbers(!seed, count, limit + 2);
    needles.extend(sorted.iter().take(40).chain(sorted.iter().rev().take(40)).flat_map(|&x| [x, x + 1]));
    let expected = Vec::from_iter(needles.iter().map(|&needle| model(&sorted[skipped..], needle).0));
    let (sorted, needles) = (Vector::from_slice(on, &sorted)?, Vector::from_slice(on, &needles)?);
    assert!(
        try_written(on, needles.len(), |out| lower_bound_each(on, sorted.slice(skipped..), &needles, out))? == expected
    );
    Ok(())
}

fn a_long_range(on: &Auto) -> Result<()> {
    check_lower_bounds(on, (2, 200_005, 1 << 16, 1 << 20))
}

fn deep_trees(on: &Auto) -> Result<()> {
    let on = with_a_small_root(on);
    check_lower_bounds(&on, (4, 100_000, 20_000, 1 << 20))?;
    for_any(24, (any::<u64>(), lengths(15), 2000..4000usize, limits()), |case| check_lower_bounds(&on, case));
    Ok(())
}

/// Batches of them land near each other, but for those with a stray needle, and where the items are many.
fn sorted_needles(on: &Auto) -> Result<()> {
    let count = unless_small(if kind(on) == Kind::Gpu { 700_007 } else { 30_007 }, 3007);
    for (len, limit, strays) in [(20_000, 50_000, 0), (20_000, 10, 5), (200_000, 1 << 20, 40), (100, 300, 3)] {
        let (sorted, mut needles) = (sorted_numbers(1, len, limit), sorted_numbers(2, count, limit + 2));
        for (i, stray) in numbers(3, strays, count as u32).into_iter().zip(numbers(4, strays, limit)) {
            needles[i as usize] = stray;
        }
        let expected = Vec::from_iter(needles.iter().map(|&needle| model(&sorted, needle).0));
        let (on, sorted, needles) = (&with_a_small_root(on), up(on, &sorted), up(on, &needles));
        assert!(try_written(on, count, |out| lower_bound_each(on, &sorted, &needles, out))? == expected);
    }
    Ok(())
}

/// The range is lazy, and has more than 2^32 items.
fn needles_of_their_own_type(on: &Auto) -> Result<()> {
    let on = &with_a_small_root(on);
    let records = tabulated((1 << 40) + 3, |i| (i as u64 / 3, 'x'));
    let (before, after) = (|record: (u64, char), id| record.0 < id, |id, record: (u64, char)| id < record.0);
    assert_eq!(lower_bound_by(on, records, 1 << 35, before)?, 3 << 35);
    assert_eq!(upper_bound_by(on, records, 1 << 35, after)?, (3 << 35) + 3);
    for count in [5, 300] {
        let ids = Vec::from_iter((0..count).map(|i| random_bits(1, i) >> 9));
        let expected = Vec::from_iter(ids.iter().map(|&id| (3 * id as usize + 3).min((1 << 40) + 3)));
        let ids = Vector::from_slice(on, &ids)?;
        assert_eq!(try_written(on, count, |out| upper_bound_each_by(on, records, &ids, out, after))?, expected);
    }
    Ok(())
}

fn nan_is_last(on: &Auto) -> Result<()> {
    let sorted = Vector::from_slice(on, &[-1.0, -0.0, 0.0, 2.0, -f32::NAN, f32::NAN])?;
    let ranges = [0.0, 3.0, f32::NAN].map(|needle| equal_range(on, &sorted, needle).ok());
    assert_eq!(ranges, [(1, 3), (4, 4), (4, 6)].map(Some));
    Ok(())
}

fn unsorted_input(on: &Auto) -> Result<()> {
    let on = &with_a_small_root(on);
    for_any(12, (any::<u64>(), lengths(13), lengths(10)), |(seed, len, count)| {
        let items = Vector::from_slice(on, &numbers(seed, len, 1000))?;
        let needles = Vector::from_slice(on, &numbers(!seed, count, 1000))?;
        let positions = try_written(on, count, |out| lower_bound_each(on, &items, &needles, out))?;
        assert!(positions.len() == count && positions.iter().all(|&position| position <= len));
        Ok(())
    });
    Ok(())
}

fn lengths_are_checked(on: &Auto) -> Result<()> {
    let sorted = Vector::from_slice(on, &[0u32, 2, 2, 3])?;
    let result = try_written(on, 3, |out| lower_bound_each(on, &sorted, &sorted, out));
    assert!(matches!(result, Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    assert_eq!(try_written(on, 4, |out| upper_bound_each(on, &sorted, counting(0), out))?, [1, 1, 3, 4]);

    let elsewhere = Auto::of(&Sim::new());
    let on_the_host = Vector::from_slice(&Auto::of(&Seq), &[1u32])?;
    assert!(matches!(lower_bound(&elsewhere, &on_the_host, 1), Err(Error::WrongPlace { .. })));
    Ok(())
}

/// What panics is one item, most items, one needle or one comparison; with a tree of samples and without.
fn a_panic_leaves_the_device_usable(on: &Auto) -> Result<()> {
    let on = &with_a_small_root(on);
    for count in [100, 2000] {
        for (bad_items, bad_needle, bad_pair) in
            [((47, 48), 9999, 9999), ((9, 5000), 9999, 9999), ((0, 0), 50, 9999), ((0, 0), 9999, 50)]
        {
            let sorted = tabulated(5000, move |i| {
                assert!(i < bad_items.0 || i >= bad_items.1);
                i as u32
            });
            let needles = tabulated(count, move |i| {
                assert!(i != bad_needle);
                i as u32
            });
            let less = move |item, needle| {
                assert!((item, needle) != (bad_pair, bad_pair));
                item < needle
            };
            let result = try_written(on, count, |out| lower_bound_each_by(on, sorted, needles, out, less));
            assert!(matches!(result, Err(Error::Panicked { .. })), "{result:?}");
        }
    }
    check_lower_bounds(on, (1, 5000, 500, 1000))
}

#[test]
fn a_panic_leaves_the_simulator_usable() -> Result<()> {
    a_panic_leaves_the_device_usable(&Auto::of(&Sim::new()))
}

#[test]
#[ignore = "needs a GPU"]
fn a_panic_leaves_the_gpu_usable() -> Result<()> {
    a_panic_leaves_the_device_usable(&"cuda".parse()?)
}
