//! The kinds of offsets, which all algorithms take. They and the outputs are checked before anything is written.

use crate::support::*;
use crate::{INIT, compose};
use proptest::collection::vec;
use scramjet::prelude::*;
use scramjet::{Error, Integer, Offsets, chunks, for_each_segment};

under_every_policy!(bad_offsets, known_offsets_mean_what_stored_ones_do, bad_offsets_that_are_known);
under_every_policy!(sizes_become_offsets, bad_sizes, a_flaw_anywhere_stops_every_block);

fn bad_offsets(on: &Auto) {
    let items = [5u32, 4, 3, 2, 1];
    let (input, mut data) = (up(on, &items), up(on, &items));
    for (offsets, words) in [
        (&[0, 3, 2, 5][..], "index 2 is less"),
        (&[0, 3, 6], "index 2 is negative or too large"),
        (&[-1, 3], "index 0 is negative"),
        (&[6], "index 0 is negative or too large"),
    ] {
        let offsets = up(on, offsets);
        for outcome in [
            segmented_reduce(on, &input, &offsets, &mut data, INIT, compose),
            segmented_inclusive_scan(on, &input, &offsets, &mut data, compose),
            segmented_sort(on, &mut data, &offsets),
            for_each_segment(on, &offsets, &mut data, |_, part| part.fill(0)),
        ] {
            assert!(
                matches!(&outcome, Err(Error::InvalidArgument { reason, .. }) if reason.contains(words)),
                "{outcome:?}"
            );
        }
    }
    let (none, offsets) = (up(on, &[0; 0]), up(on, &[1, 2, 4]));
    segmented_reduce(on, &input, &none, &mut data, INIT, compose).unwrap();
    let short = segmented_reduce(on, &input, &offsets, data.slice_mut(..1), INIT, compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 2, len: 1, .. })));
    let short = segmented_inclusive_scan(on, &input, &offsets, data.slice_mut(..3), compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    let mut grown = Vector::with_capacity(on, 5).unwrap();
    let gap = segmented_inclusive_scan(on, &input, &offsets, grown.spare(), compose);
    assert!(matches!(&gap, Err(Error::InvalidArgument { reason, .. }) if reason.contains("first offset")), "{gap:?}");
    assert!(grown.is_empty());
    assert_eq!(data.to_vec().unwrap(), items);
}

/// Each block checks a few offsets for itself. More get a launch of their own.
fn a_flaw_anywhere_stops_every_block(on: &Auto) -> Outcome {
    for segments in [1500, 17_000] {
        let items = words(segments, 3);
        let (input, mut data) = (up(on, &items), up(on, &items));
        for (index, offset, words) in
            [(segments, segments + 1, "too large"), (segments - 1, 0, "is less"), (2, 0, "is less")]
        {
            let mut offsets = Vec::from_iter(0..=segments);
            offsets[index] = offset;
            let offsets = up(on, &offsets);
            is_refused(segmented_reduce(on, &input, &offsets, &mut data, INIT, compose), words);
            is_refused(segmented_exclusive_scan(on, &input, &offsets, &mut data, INIT, compose), words);
            is_refused(for_each_segment(on, &offsets, &mut data, |_, part| part.fill(0)), words);
        }
        same(&data.to_vec()?, &items);
    }
    Ok(())
}

#[track_caller]
fn is_refused<T: std::fmt::Debug>(outcome: scramjet::Result<T>, words: &str) {
    assert!(matches!(&outcome, Err(Error::InvalidArgument { reason, .. }) if reason.contains(words)), "{outcome:?}");
}

/// That each family of algorithms cuts `items` into segments of `size` by these offsets.
fn cuts_evenly(on: &Auto, items: &[u32], size: usize, offsets: impl Input<Dynamic, Item: Integer> + Copy) -> Outcome {
    let (input, rows) = (up(on, items), Vec::from_iter(items.chunks(size)));
    let folds = mapped(&rows, |row| row.iter().copied().fold(INIT, compose));
    writes(on, &folds, |out| segmented_reduce(on, &input, offsets, out, INIT, compose));

    let running = |row: &[u32]| Vec::from_iter((1..=row.len()).map(|n| *row[..n].iter().max().unwrap()));
    writes(on, &mapped(&rows, running).concat(), |out| segmented_inclusive_scan(on, &input, offsets, out, op::max));

    let sorted = mapped(&rows, |row| sorted_on(row, |item| item));
    turns(on, items, &sorted.concat(), |data| segmented_sort(on, data, offsets));

    let largest = mapped(&rows, |row| *row.iter().max().unwrap());
    turns(on, &vec![0; rows.len()], &largest, |out| segmented_top_k(on, &input, offsets, out, 1));

    let ranks = mapped(&rows, |row| mapped(row, |needle| row.iter().filter(|&&item| item < needle).count()));
    let sorted = up(on, &sorted.concat());
    writes(on, &ranks.concat(), |out| segmented_lower_bound(on, &sorted, offsets, &input, offsets, out));
    Ok(())
}

fn known_offsets_mean_what_stored_ones_do(on: &Auto) -> Outcome {
    for (len, size) in [(0, 3), (1, 1), (5, usize::MAX), (24, 8), (700, 9), (unless_small(5000, 500), 300)] {
        let items = words(len, 1);
        cuts_evenly(on, &items, size, chunks(size))?;
        let sizes = up(on, &Vec::from_iter(items.chunks(size).map(|row| row.len() as i32)));
        cuts_evenly(on, &items, size, &Offsets::from_sizes(on, &sizes)?)?;
    }
    Ok(())
}

fn bad_offsets_that_are_known(on: &Auto) -> Outcome {
    let items = [5u32, 4, 3, 2, 1];
    let (input, mut data) = (up(on, &items), up(on, &items));
    is_refused(segmented_reduce(on, &input, chunks(0), &mut data, INIT, compose), "a size of at least 1");
    is_refused(segmented_sort(on, &mut data, chunks(0)), "a size of at least 1");
    let short = segmented_reduce(on, &input, chunks(2), data.slice_mut(..2), INIT, compose);
    assert!(matches!(short, Err(Error::OutputTooShort { needed: 3, len: 2, .. })));
    let endless = segmented_reduce(on, counting(0), chunks(2), &mut data, INIT, compose);
    assert!(matches!(endless, Err(Error::Unbounded { .. })));

    let offsets = Offsets::new(on, up(on, &[1, 3, 6]))?;
    assert_eq!((offsets.segments(), offsets.total()), (2, 6));
    let words = "the last offset, 6, is too large: the range has 5 items";
    is_refused(segmented_reduce(on, &input, &offsets, &mut data, INIT, compose), words);
    is_refused(segmented_sort(on, &mut data, &offsets), words);
    is_refused(for_each_segment(on, &offsets, &mut data, |_, part| part.fill(0)), words);
    is_refused(Offsets::new(on, up(on, &[0, 3, 2])), "index 2 is less");
    is_refused(Offsets::new(on, up(on, &[-1, 3])), "index 0 is negative");
    assert_eq!(Offsets::new(on, up(on, &[0; 0]))?.segments(), 0);
    assert_eq!(data.to_vec()?, items);
    Ok(())
}

fn sizes_become_offsets(on: &Auto) {
    for_any(8, vec(0..1000i32, 0..9000), |sizes| {
        let expected = Layout::of(0, sizes.iter().map(|&size| size as usize), 0, 0);
        let offsets = Offsets::from_sizes(on, &up(on, &sizes))?;
        assert_eq!((offsets.segments(), offsets.total()), (sizes.len(), expected.len));
        same(&to_vec(on, &offsets)?, &expected.offsets);
        same(&offsets.into_vector().to_vec()?, &expected.offsets);
        Ok(())
    });
}

fn bad_sizes(on: &Auto) -> Outcome {
    let of = |sizes: &[i32]| Offsets::from_sizes(on, &up(on, sizes));
    assert_eq!(of(&[i32::MAX - 1, 1, 0])?.total(), i32::MAX as usize);
    is_refused(of(&[i32::MAX, 0, 1]), "the sum of the sizes, 2147483648, is too large for `i32`");
    is_refused(of(&[-1]), "the size at index 0 is negative");
    is_refused(of(&[5, 0, -5, 1, -1]), "the size at index 2 is negative");

    let of = |sizes: &[u64]| Offsets::from_sizes(on, &up(on, sizes));
    assert_eq!(of(&[1 << 40, 1 << 33])?.total(), (1 << 40) + (1 << 33));
    is_refused(of(&[1 << 63, 1 << 63, 1]), "too large for a `usize`");
    assert!(matches!(Offsets::from_sizes(on, counting(0)), Err(Error::Unbounded { .. })));
    Ok(())
}

/// A sort of no items needs scratch only to check its offsets.
#[test]
fn known_offsets_are_not_checked_again() -> Outcome {
    let on = Sim::new();
    let (mut data, offsets) =
        (Vector::<u32, _>::with_capacity(&on, 0)?, Offsets::from_sizes(&on, constant(0).take(50_000))?);
    let without_scratch = scramjet::WithScratch::new(&on, Scratch::new(&on, 0)?)?;
    segmented_sort(&without_scratch, &mut data, &offsets)?;
    segmented_sort(&without_scratch, &mut data, chunks(8))?;
    let checked = segmented_sort(&without_scratch, &mut data, offsets.view());
    assert!(matches!(checked, Err(Error::ScratchTooSmall { .. })), "{checked:?}");
    Ok(())
}
