//! Each segment as a slice.

use crate::support::*;
use scramjet::prelude::*;
use scramjet::{Error, Offsets, chunks, for_each_segment};

under_every_policy!(each_segment_is_lent_once, any_item_and_any_plain_memory, lying_offsets_share_no_item);
under_every_policy!(slices_replace_sequential_algorithms, a_panic_is_reported);

/// Depends on the segment's number, on its length and on the order of its items.
fn stir(segment: usize, part: &mut [u32]) {
    let mut state = (segment + part.len()) as u32;
    for item in part {
        state = scramble(state ^ *item);
        *item = state;
    }
}

fn each_segment_is_lent_once(on: &Auto) {
    for_any(12, layouts(4000), |layout| {
        let (items, offsets) = (layout.words(), up(on, &layout.offsets));
        let mut expected = items.clone();
        layout.segments().enumerate().for_each(|(s, segment)| stir(s, &mut expected[segment]));

        let mut calls = up(on, &vec![0u32; layout.segments().count()]);
        let counter = calls.atomic_view();
        turns(on, &items, &expected, |data| {
            for_each_segment(on, &offsets, data, move |s, part| {
                counter.fetch_add(s, 1);
                stir(s, part);
            })
        });
        assert!(calls.to_vec()?.iter().all(|&calls| calls == 1));

        turns(on, &items, &expected, |data| for_each_segment(on, offsets.map(|offset| offset), data, stir));
        let checked = Offsets::new(on, offsets)?;
        turns(on, &items, &expected, |data| for_each_segment(on, &checked, data, stir));

        let (size, mut expected) = (1 + layout.seed as usize % 70, items.clone());
        expected.chunks_mut(size).enumerate().for_each(|(s, part)| stir(s, part));
        turns(on, &items, &expected, |data| for_each_segment(on, chunks(size), data, stir));
        Ok(())
    });
}

fn any_item_and_any_plain_memory(on: &Auto) -> Outcome {
    let items = Vec::from_iter((0..7u8).map(|i| (i, [f64::from(i); 5])));
    let mut data = up(on, &items);
    let mut view = data.view_mut();
    for_each_segment(on, chunks(2), (&mut view).skip(1).take(5), |_, part| part.reverse())?;
    assert_eq!(data.to_vec()?, [0, 2, 1, 4, 3, 5, 6].map(|i| items[i]));

    let (mut nothings, mut lengths) = (up(on, &[(); 5]), up(on, &[0u32; 2]));
    let length = lengths.atomic_view();
    for_each_segment(on, chunks(3), &mut nothings, move |s, part| length.store(s, part.len() as u32))?;
    assert_eq!(lengths.to_vec()?, [3, 2]);
    Ok(())
}

/// Whichever reading they start to lie at, the call is refused or gives each item to one segment.
fn lying_offsets_share_no_item(on: &Auto) -> Outcome {
    let mut refusals = 0;
    for honest in [0, 50, 100, 200] {
        let (mut calls, mut data) = (up(on, &[0u32]), up(on, &[0u32; 990]));
        let calls = calls.atomic_view();
        let offsets = tabulated(100, move |s| match calls.fetch_add(0, 1) {
            call if call < honest => s as u32 * 10,
            call => hash(call.into()) % 990,
        });
        let outcome = for_each_segment(on, offsets, &mut data, |_, part| part.iter_mut().for_each(|item| *item += 1));
        assert!(matches!(outcome, Ok(()) | Err(Error::InvalidArgument { .. })), "{outcome:?}");
        assert_eq!(data.to_vec()?, [u32::from(outcome.is_ok()); 990]);
        refusals += usize::from(outcome.is_err());
    }
    assert_eq!(refusals, 2);
    Ok(())
}

/// The methods that `docs/rows.md` recommends.
fn slices_replace_sequential_algorithms(on: &Auto) {
    fn rewrite(row: &[u32], part: &mut [u32]) {
        part.fill(*row.iter().min().unwrap() + *row.iter().max().unwrap());
        part[4..].copy_from_slice(&row[4..]);
        part[0] = row.iter().zip(&*part).map(|(a, b)| a * b).sum();
        part[1] = row.iter().filter(|&&item| item > 3).count() as u32;
        part[2] = row.iter().position(|&item| item == 0).map_or(9, |i| i as u32) + u32::from(row.iter().eq(&*part));
        part.reverse();
    }
    let (items, mut expected) = (numbers(1, 7 * 300, 10), vec![0; 7 * 300]);
    items.chunks(7).zip(expected.chunks_mut(7)).for_each(|(row, part)| rewrite(row, part));
    let input = up(on, &items);
    let rows = input.chunks(7);
    turns(on, &items, &expected, |out| {
        for_each_segment(on, chunks(7), out, move |i, part| rewrite(rows.at(i).as_slice(), part))
    });
}

fn a_panic_is_reported(on: &Auto) -> Outcome {
    let mut data = up(on, &[0u32; 5]);
    let (mut call, line) = (|| for_each_segment(on, chunks(2), &mut data, |_, part| part[1] = 7), line!());
    match kind(on) {
        Kind::Host => assert!(panic_message(call).contains("the len is 1 but the index is 1")),
        _ => assert!(matches!(call(), Err(Error::Panicked { line: at, .. }) if at == line)),
    }
    assert_eq!(data.last()?, Some(0));
    Ok(())
}
