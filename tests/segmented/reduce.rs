//! A fold of each segment.

use crate::support::*;
use crate::{INIT, compose};
use scramjet::prelude::*;
use scramjet::{Result, chunks};

under_every_policy!(reduce_folds_each_segment_in_order, reduce_folds_each_chunk_in_order);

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

/// The sizes lie around the width of a load, and around the most items that a lane or a team of a GPU folds.
fn reduce_folds_each_chunk_in_order(on: &Auto) {
    let items = words(unless_small(20_003, 1003), 7);
    let bytes = mapped(&items, |item| item as u8);
    let (input, narrow) = (up(on, &items), up(on, &bytes));
    for (size, skip) in [1, 3, 4, 8, 13, 16, 17, 33, 385, 9000].into_iter().flat_map(|size| [(size, 0), (size, 1)]) {
        let folds = |items: &[u32]| {
            Vec::from_iter(items[skip..].chunks(size).map(|row| row.iter().copied().fold(INIT, compose)))
        };
        writes(on, &folds(&items), |out| segmented_reduce(on, input.slice(skip..), chunks(size), out, INIT, compose));

        let lazy = zip((&narrow, counting(0u32))).map(|(byte, i)| u32::from(byte) ^ i).skip(skip);
        let expected = folds(&Vec::from_iter(bytes.iter().zip(0..).map(|(&byte, i)| u32::from(byte) ^ i)));
        writes(on, &expected, |out| segmented_reduce(on, lazy, chunks(size), out, INIT, compose));
    }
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
