//! Segmented reduce, scans and search, and the check of offsets.

use crate::cases::{Layout, check, hash, layouts, upload};
use crate::support::under_every_policy;
use scramjet::prelude::*;
use scramjet::{Error, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

under_every_policy!(reduce_folds_each_segment_in_order, scans_start_again, search_stays_in_its_segment, bad_offsets);

/// `x -> m * x + c`, with `m` in the high half. Composing these does not commute.
fn compose(f: u32, g: u32) -> u32 {
    let (m, c) = ((g >> 16) | 1, g & 0xffff);
    (((f >> 16) | 1) * m) << 16 | ((f & 0xffff) * m + c) & 0xffff
}

const INIT: u32 = 0x0003_0007;

fn reduce_folds_each_segment_in_order(on: &Auto) {
    let test = |layout: Layout| {
        let items = layout.words();
        let expected: Vec<_> = layout.segments().map(|s| items[s].iter().copied().fold(INIT, compose)).collect();
        let (items, offsets) = (upload(on, &items), upload(on, &layout.offsets));
        let (mut filled, mut grown) =
            (upload(on, &vec![0; expected.len()]), Vector::with_capacity(on, expected.len())?);
        segmented_reduce(on, &items, &offsets, &mut filled, INIT, compose)?;
        segmented_reduce(on, &items, &offsets, grown.spare(), INIT, compose)?;
        assert!(filled.to_vec()? == expected && grown.to_vec()? == expected);
        Ok(())
    };
    check(16, layouts(12_000), test);
    test(Layout::of(1, [2, 50_000].into_iter().chain([0; 20_000]).chain([1]), 0, 1)).unwrap();
}

fn scans_start_again(on: &Auto) {
    let test = |layout: Layout| {
        let items = layout.words();
        let model = |mut out: Vec<u32>, init: Option<u32>, exclusive: bool| {
            for segment in layout.segments() {
                segment.fold(init, |before, i| {
                    let through = before.map_or(items[i], |before| compose(before, items[i]));
                    out[i] = if exclusive { before.unwrap() } else { through };
                    Some(through)
                });
            }
            out
        };
        let (input, offsets, blank) = (upload(on, &items), upload(on, &layout.offsets), vec![7; items.len()]);
        let mut out = upload(on, &blank);
        segmented_inclusive_scan(on, &input, &offsets, &mut out, compose)?;
        assert!(out.to_vec()? == model(blank.clone(), None, false));
        segmented_exclusive_scan(on, &input, &offsets, &mut out, INIT, compose)?;
        assert!(out.to_vec()? == model(blank, Some(INIT), true));
        let mut data = input;
        segmented_inclusive_scan_from_in_place(on, &mut data, &offsets, INIT, compose)?;
        assert!(data.to_vec()? == model(items.clone(), Some(INIT), false));
        Ok(())
    };
    check(12, layouts(12_000), test);
    test(Layout::of(0, [4096, 1, 40_000, 0, 3], 2, 1)).unwrap();
}

fn search_stays_in_its_segment(on: &Auto) {
    check(10, layouts(6000), |layout| {
        let mut items: Vec<_> = layout.words().iter().map(|x| x % 50).collect();
        layout.segments().for_each(|segment| items[segment].sort());
        let counts = (1..layout.offsets.len()).map(|s| [0, 0, 1, 5, 0, 2][hash(s as u64) as usize % 6]);
        let asked = Layout::of(1, counts, 1, !layout.seed);
        let needles: Vec<_> = asked.words().iter().map(|x| x % 52).collect();
        let (mut lower, mut upper) = (vec![99; asked.len], vec![99; asked.len]);
        let mut out = upload(on, &lower);
        for (segment, i) in layout.segments().zip(asked.segments()).flat_map(|(s, n)| n.map(move |i| (s.clone(), i))) {
            lower[i] = items[segment.clone()].partition_point(|&x| x < needles[i]);
            upper[i] = items[segment].partition_point(|&x| x <= needles[i]);
        }
        let (items, offsets) = (upload(on, &items), upload(on, &layout.offsets));
        let (needles, needle_offsets) = (upload(on, &needles), upload(on, &asked.offsets));
        segmented_lower_bound(on, &items, &offsets, &needles, &needle_offsets, &mut out)?;
        assert!(out.to_vec()? == lower);
        segmented_upper_bound(on, &items, &offsets, &needles, &needle_offsets, &mut out)?;
        assert!(out.to_vec()? == upper);
        Ok(())
    });
}

fn bad_offsets(on: &Auto) {
    let items = [5u32, 4, 3, 2, 1];
    let (input, mut data) = (upload(on, &items), upload(on, &items));
    for (offsets, words) in [
        (&[0, 3, 2, 5][..], "index 2 is less"),
        (&[0, 3, 6], "index 2 is negative or too large"),
        (&[-1, 3], "index 0 is negative"),
        (&[6], "index 0 is negative or too large"),
    ] {
        let offsets = upload(on, offsets);
        for outcome in [
            segmented_reduce(on, &input, &offsets, &mut data, INIT, compose),
            segmented_inclusive_scan(on, &input, &offsets, &mut data, compose),
            segmented_sort(on, &mut data, &offsets),
        ] {
            assert!(
                matches!(&outcome, Err(Error::InvalidArgument { reason, .. }) if reason.contains(words)),
                "{outcome:?}"
            );
        }
    }
    let (none, offsets) = (upload(on, &[0; 0]), upload(on, &[1, 2, 4]));
    segmented_reduce(on, &input, &none, &mut data, INIT, compose).unwrap();
    let short = segmented_reduce(on, &input, &offsets, data.slice_mut(..1), INIT, compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 2, len: 1, .. })));
    let short = segmented_inclusive_scan(on, &input, &offsets, data.slice_mut(..3), compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    let mut grown = Vector::with_capacity(on, 5).unwrap();
    assert!(segmented_inclusive_scan(on, &input, &offsets, grown.spare(), compose).is_err() && grown.is_empty());
    assert_eq!(data.to_vec().unwrap(), items);
}

#[test]
fn offsets_that_change_their_answers_leave_no_slot_unwritten() -> Result<()> {
    fn run<P: Policy>(on: &P) -> Result<()> {
        let mut calls = Vector::filled(on, 1, 0u32)?;
        let calls = calls.atomic_view();
        // The check reads each offset at most twice.
        let offsets = tabulated(100, move |s| match calls.fetch_add(0, 1) {
            0..200 => s as u32 * 100,
            call => hash(call.into()) % 11_000,
        });
        let mut sums = Vector::with_capacity(on, 99)?;
        segmented_reduce(on, constant(1u32).take(9900), offsets, sums.spare(), 1, op::plus)?;
        assert!(sums.len() == 99 && sums.to_vec()?.iter().all(|sum| (1..=9901).contains(sum)));
        Ok(())
    }
    run(&Par).and(run(&Sim::new()))
}

#[test]
fn the_operator_of_an_exclusive_scan_never_gets_a_last_item() -> Result<()> {
    let (layout, sum) = (Layout::of(0, [1, 20_000, 0, 2], 0, 0), AtomicU64::new(0));
    let mut items = vec![1; layout.len];
    layout.offsets[1..].iter().for_each(|&end| items[end as usize - 1] = u64::MAX);
    let out = write_with(|_, rank| _ = sum.fetch_add(rank, Relaxed));
    segmented_exclusive_scan(&Par, &items, &layout.offsets, out, 0, u64::strict_add)?;
    assert_eq!(sum.into_inner(), 19_999 * 20_000 / 2 + 1);
    Ok(())
}
