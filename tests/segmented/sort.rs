//! Segmented sorts.

use crate::support::*;
use crate::{columns, numbered};
use proptest::prelude::*;
use scramjet::__private::{Tuned, tuning};
use scramjet::prelude::*;
use scramjet::{Error, Result};
use std::cmp::Reverse;

tuning!(ShortTiles { threads: 32, bytes_per_thread: 12 });

under_every_policy!(
    keys_are_sorted,
    pairs_keep_their_order,
    chunks_are_sorted_into_another_range,
    large_items_and_lazy_offsets,
    pairs_by_a_comparator
);

fn sorted<T: Copy, K: Ord>(layout: &Layout, items: &[T], key: impl Fn(&T) -> K) -> Vec<T> {
    let mut items = items.to_vec();
    layout.segments().for_each(|segment| items[segment].sort_by_key(&key));
    items
}

fn keys_are_sorted(on: &Auto) {
    let test = |layout: Layout| {
        let items = layout.words();
        let mut data = up(on, &items);
        segmented_sort(on, &mut data, &up(on, &layout.offsets))?;
        assert!(data.to_vec()? == sorted(&layout, &items, |&x| x));
        Ok(())
    };
    for_any(8, layouts(12_000), test);
    test(Layout::of(3, (0..80).map(|s| 1 + hash(s) as usize % 511), 1, 1)).unwrap();
    test(Layout::of(0, [3, 25_000, 0, 6000, 1], 0, 2)).unwrap();
}

fn pairs_keep_their_order(on: &Auto) {
    for_any(6, layouts(8000), |layout| {
        let pairs: Vec<_> = layout.words().into_iter().map(|x| (x as u8 % 5, x)).collect();
        let (keys, values): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        let (mut keys, mut values) = (up(on, &keys), up(on, &values));
        segmented_sort_by_key(on, &mut keys, &mut values, &up(on, &layout.offsets))?;
        assert!(keys.to_vec()?.into_iter().zip(values.to_vec()?).eq(sorted(&layout, &pairs, |pair| pair.0)));
        Ok(())
    });
}

fn chunks_are_sorted_into_another_range(on: &Auto) {
    for_any(8, (1..5000usize, 0..12_000usize), |(size, len)| {
        let mut pairs = Vec::from_iter((0..len as u32).map(|i| (hash(i.into()) % 50, i)));
        let (mut out, input) = (up(on, &vec![0; len]), up(on, &pairs));
        let mut sort = |size| {
            scramjet::__sorted_chunks_at_once(
                on,
                &input,
                size,
                out.view_mut().map_write(|pair: (u32, u32)| pair.1),
                |a, b| a.0 < b.0,
            )
        };
        assert!(!sort(0)? && !sort(100_000)? && sort(size)?);
        pairs.chunks_mut(size).for_each(<[_]>::sort);
        assert!(out.to_vec()?.into_iter().eq(pairs.iter().map(|pair| pair.1)));
        Ok(())
    });
}

fn large_items_and_lazy_offsets(on: &Auto) {
    let layout = Layout::of(0, [1000; 3], 5, 3);
    let items: Vec<_> = layout.words().into_iter().map(|x| [x; 20]).collect();
    let mut data = up(on, &items);
    segmented_sort_on(on, &mut data, counting(0i32).step_by(1000).take(4), |item| item[7] % 100).unwrap();
    assert!(data.to_vec().unwrap() == sorted(&layout, &items, |item| item[7] % 100));
}

/// An order of the top four bits, which lies about one pair in `lie_every`, or never if that is 0.
fn order(lie_every: u32) -> impl Fn(u32, u32) -> bool + Plain {
    move |a, b| (a >> 28 < b >> 28) ^ (hash(u64::from(a) << 32 | u64::from(b)).checked_rem(lie_every) == Some(0))
}

fn sort_with_lies<P: Policy>(on: &P, layout: &Layout, lie_every: u32) -> Result<()> {
    let items = layout.words();
    let mut data = Vector::from_slice(on, &items)?;
    let outcome = segmented_sort_by(on, &mut data, &Vector::from_slice(on, &layout.offsets)?, order(lie_every));
    if lie_every == 0 {
        assert!(outcome.is_ok() && data.to_vec()? == sorted(layout, &items, |x| x >> 28));
    }
    assert!(matches!(outcome, Ok(()) | Err(Error::LawlessOrder { .. })), "{outcome:?}");
    assert!(sorted(layout, &data.to_vec()?, |&x| x) == sorted(layout, &items, |&x| x));
    Ok(())
}

/// Small tiles make many passes, and rare lies make each of them the first to fail.
#[test]
fn many_passes_are_stable_and_lose_nothing_to_a_lawless_order() {
    let on = Tuned(Sim::new(), ShortTiles);
    let cases = (prop_oneof![layouts(1500), layouts(40)], prop::sample::select(vec![0, 0, 0, 2, 300, 1000, 3000]));
    for_any(120, cases, |(layout, lie_every)| {
        sort_with_lies(&on, &layout, lie_every).and(sort_with_lies(&Par, &layout, lie_every))
    });
}

/// Tiles then start where segments do, if the length divides into as many parts as it needs tiles, or a power of two.
#[test]
fn segments_of_one_length() -> Result<()> {
    for len in [7, 40, 96, 97, 128, 3 * 91, 4 * 70, 5 * 89] {
        for lie_every in [0, 300] {
            sort_with_lies(&Tuned(Sim::new(), ShortTiles), &Layout::of(2, [len; 9], 3, len as u32), lie_every)?;
        }
    }
    Ok(())
}

#[test]
fn a_sort_through_a_bimap_touches_only_the_segments() -> Result<()> {
    let mut items = [9, 8, 5, 3, 4, 1, 1];
    segmented_sort(&Par, items.as_mut_slice().into_range().bimap(|x| x / 2, |x| x * 2), &[2, 4, 6])?;
    assert_eq!(items, [9, 8, 2, 4, 0, 4, 1]);
    Ok(())
}

fn pairs_by_a_comparator(on: &Auto) {
    for_any(4, layouts(6000), |layout| {
        let mut pairs = numbered(layout.words());
        let [mut keys, mut values] = columns(on, &pairs);
        segmented_sort_by_key_by(on, &mut keys, &mut values, &up(on, &layout.offsets), op::greater)?;
        layout.segments().for_each(|segment| pairs[segment].sort_by_key(|&(key, _)| Reverse(key)));
        assert!(keys.to_vec()?.into_iter().zip(values.to_vec()?).eq(pairs));
        Ok(())
    });
}
