//! `searchsorted`.

use crate::support::*;
use proptest::prelude::*;
use scramjet::prelude::*;
use scramjet::{Error, Result};

under_every_policy!(follows_the_model, large_items, shapes_are_checked);

/// The rows of each input, the length of a sorted row, and that of a row of needles.
type Shape = (usize, usize, usize, usize);

fn shapes() -> impl Strategy<Value = Shape> {
    let sizes = prop_oneof![
        (0..4usize, lengths(13), lengths(12)),
        (0..40usize, lengths(9), lengths(9)),
        (0..2000usize, lengths(4), lengths(3)),
    ];
    (sizes, 0..4).prop_map(|((rows, len, width), shared)| {
        (if shared == 0 { 1 } else { rows }, if shared == 1 { 1 } else { rows }, len, width)
    })
}

/// The sorted rows, the needles, and the result.
fn model(seed: u64, (sorted_rows, needle_rows, len, width): Shape, side: Side) -> (Vec<u32>, Vec<u32>, Vec<u16>) {
    let limit = len as u32 + 2;
    let (mut sorted, needles) = (numbers(seed, sorted_rows * len, limit), numbers(!seed, needle_rows * width, limit));
    sorted.chunks_mut(len.max(1)).for_each(<[u32]>::sort_unstable);
    let mut expected = vec![];
    for row in 0..if sorted_rows == 1 { needle_rows } else { sorted_rows } {
        let items = &sorted[row % sorted_rows * len..][..len];
        for &needle in &needles[row % needle_rows * width..][..width] {
            expected.push(items.partition_point(|&x| x < needle || (side == Side::Right && x == needle)) as u16);
        }
    }
    (sorted, needles, expected)
}

fn follows_the_model(on: &Auto) -> Result<()> {
    let check = |(seed, shape @ (sorted_rows, needle_rows, ..), side): (u64, Shape, Side)| {
        let (sorted, needles, expected) = model(seed, shape, side);
        let (sorted, needles) = (Vector::from_slice(on, &sorted)?, Vector::from_slice(on, &needles)?);
        let (sorted, needles) = ((&sorted, sorted_rows), (&needles, needle_rows));
        assert!(
            try_written::<_, u16>(on, expected.len(), |out| searchsorted(on, sorted, needles, out, side))? == expected
        );
        Ok(())
    };
    for shape in [(70_000, 70_000, 2, 1), (3, 3, 0, 2), (3, 3, 2, 0), (0, 1, 5, 5), (1, 0, 5, 5), (9, 1, 4096, 4097)] {
        check((1, shape, Side::Right))?;
    }
    for_any(60, (any::<u64>(), shapes(), prop::sample::select(&[Side::Left, Side::Right])), check);
    Ok(())
}

fn large_items(on: &Auto) -> Result<()> {
    let (sorted, needles, expected) = model(1, (3, 3, 200, 90), Side::Left);
    let widen = |items: Vec<u32>| Vector::from_slice(on, &Vec::from_iter(items.into_iter().map(|x| [x; 40])));
    let (sorted, needles) = (widen(sorted)?, widen(needles)?);
    assert!(
        try_written::<_, u16>(on, 270, |out| searchsorted(on, (&sorted, 3), (&needles, 3), out, Side::Left))?
            == expected
    );
    Ok(())
}

fn shapes_are_checked(on: &Auto) -> Result<()> {
    let items = Vector::filled(on, 1 << 16, 0u32)?;
    let refusal = |len: usize, sorted_rows, needle_rows| {
        let (sorted, needles) = ((items.slice(..len), sorted_rows), (items.slice(..6), needle_rows));
        try_written::<_, u16>(on, 6, |out| searchsorted(on, sorted, needles, out, Side::Left)).err()
    };
    assert!(refusal(65_535, 1, 1).is_none());
    for (len, sorted_rows, needle_rows, cause) in [
        (6, 2, 3, "2 sorted rows and 3 rows of needles"),
        (7, 2, 2, "7 items do not make 2 rows"),
        (8, 4, 4, "6 items do not make 4 rows"),
        (6, 0, 1, "6 items do not make 0 rows"),
        (65_536, 1, 1, "may not fit in `u16`"),
    ] {
        let error = refusal(len, sorted_rows, needle_rows);
        assert!(matches!(&error, Some(Error::InvalidArgument { reason, .. }) if reason.contains(cause)), "{error:?}");
    }
    assert!(matches!(refusal(6, 2, 1), Some(Error::OutputTooShort { needed: 12, len: 6, .. })));
    Ok(())
}
