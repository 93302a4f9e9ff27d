//! A fold of each segment.

use crate::support::*;
use crate::{INIT, compose};
use scramjet::Result;
use scramjet::prelude::*;

under_every_policy!(reduce_folds_each_segment_in_order);

fn reduce_folds_each_segment_in_order(on: &Auto) {
    let test = |layout: Layout| {
        let items = layout.words();
        let expected: Vec<_> = layout.segments().map(|s| items[s].iter().copied().fold(INIT, compose)).collect();
        let (items, offsets) = (up(on, &items), up(on, &layout.offsets));
        let (mut filled, mut grown) = (up(on, &vec![0; expected.len()]), Vector::with_capacity(on, expected.len())?);
        segmented_reduce(on, &items, &offsets, &mut filled, INIT, compose)?;
        segmented_reduce(on, &items, &offsets, grown.spare(), INIT, compose)?;
        assert!(filled.to_vec()? == expected && grown.to_vec()? == expected);
        Ok(())
    };
    for_any(16, layouts(12_000), test);
    test(Layout::of(1, [2, 50_000].into_iter().chain([0; 20_000]).chain([1]), 0, 1)).unwrap();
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
