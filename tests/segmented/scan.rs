//! Scans that start again with each segment.

use crate::support::*;
use crate::{INIT, compose};
use scramjet::Result;
use scramjet::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

under_every_policy!(scans_start_again, scans_of_segments);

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
        let (input, offsets, blank) = (up(on, &items), up(on, &layout.offsets), vec![7; items.len()]);
        let mut out = up(on, &blank);
        segmented_inclusive_scan(on, &input, &offsets, &mut out, compose)?;
        assert!(out.to_vec()? == model(blank.clone(), None, false));
        segmented_exclusive_scan(on, &input, &offsets, &mut out, INIT, compose)?;
        assert!(out.to_vec()? == model(blank, Some(INIT), true));
        let mut data = input;
        segmented_inclusive_scan_from_in_place(on, &mut data, &offsets, INIT, compose)?;
        assert!(data.to_vec()? == model(items.clone(), Some(INIT), false));
        Ok(())
    };
    for_any(12, layouts(12_000), test);
    test(Layout::of(0, [4096, 1, 40_000, 0, 3], 2, 1)).unwrap();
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

fn scans_of_segments(on: &Auto) {
    for_any(4, layouts(6000), |layout| {
        let (items, offsets, add) = (layout.words(), &up(on, &layout.offsets), u32::wrapping_add);
        let [mut inclusive, mut from, mut exclusive] = [(); 3].map(|()| items.clone());
        for segment in layout.segments() {
            let mut sum = 0;
            for i in segment {
                exclusive[i] = add(7, sum);
                sum = add(sum, items[i]);
                (inclusive[i], from[i]) = (sum, add(7, sum));
            }
        }
        let [mut x, mut y, mut z] = [(); 3].map(|()| up(on, &items));
        segmented_inclusive_scan_from(on, &x, offsets, &mut y, 7, add)?;
        segmented_inclusive_scan_in_place(on, &mut x, offsets, add)?;
        segmented_exclusive_scan_in_place(on, &mut z, offsets, 7, add)?;
        assert!(x.to_vec()? == inclusive && y.to_vec()? == from && z.to_vec()? == exclusive);
        Ok(())
    });
}
