//! Rows, windows and transposes, and views as slices.

use crate::support::*;
use scramjet::prelude::*;
use scramjet::{Error, chunks};

under_every_policy!(chunks_and_windows, transposes, bad_shapes, a_view_reads_as_a_slice);

/// Depends on the order of the items.
fn digest<'a>(items: impl IntoIterator<Item = &'a u32>) -> u32 {
    items.into_iter().fold(1, |digest, item| scramble(digest ^ item))
}

fn chunks_and_windows(on: &Auto) {
    for_any(12, (lengths(11), 1..40usize), |(len, size)| {
        let items = words(len, 3);
        let vector = up(on, &items);
        for size in [size, len.max(1), len + 1, usize::MAX] {
            same(&to_vec(on, vector.chunks(size).map(digest))?, &Vec::from_iter(items.chunks(size).map(digest)));
            same(&to_vec(on, vector.windows(size).map(digest))?, &Vec::from_iter(items.windows(size).map(digest)));
        }
        Ok(())
    });
}

fn transposes(on: &Auto) -> Outcome {
    for (rows, columns) in [(0, 0), (0, 4), (4, 0), (1, 7), (7, 1), (33, 130)] {
        let items = words(rows * columns, 5);
        let cells = (0..columns).flat_map(|column| (0..rows).map(move |row| row * columns + column));
        let transpose = Vec::from_iter(cells.map(|cell| items[cell]));
        same(&to_vec(on, up(on, &items).transposed(rows, columns))?, &transpose);

        let input = up(on, &transpose);
        turns(on, &vec![0; items.len()], &items, |out| copy(on, &input, out.view_mut().transposed(rows, columns)));

        let mut data = up(on, &items);
        sort(on, data.view_mut().transposed(rows, columns))?;
        same(&to_vec(on, data.transposed(rows, columns))?, &sorted_on(&items, |item| item));
    }
    Ok(())
}

fn bad_shapes(on: &Auto) -> Outcome {
    let vector = up(on, &[1u32, 2, 3, 4, 5]);
    for subviews in [vector.chunks(0), vector.windows(0)] {
        let error = to_vec(on, subviews.map(digest)).unwrap_err();
        assert_eq!(error.to_string(), "`chunks` and `windows` need a size of at least 1");
    }
    let other = if kind(on) == Kind::Host { policy("sim") } else { policy("seq") };
    assert!(matches!(to_vec(&other, vector.chunks(2).map(digest)), Err(Error::WrongPlace { .. })));
    assert!(matches!(to_vec(on, vector.transposed(2, 3)), Err(Error::LengthMismatch { left: 5, right: 6, .. })));
    assert!(matches!(to_vec(on, vector.transposed(1 << 32, 1 << 32)), Err(Error::InvalidArgument { .. })));
    assert_eq!(to_vec(on, chunks(1 << 63).take(3))?, [0, 1 << 63, usize::MAX]);
    Ok(())
}

fn a_view_reads_as_a_slice(on: &Auto) -> Outcome {
    /// The same calls, of a view or of a slice.
    macro_rules! read {
        ($items:expr, $i:expr) => {{
            let (items, i, needle) = ($items, $i, 2 * $i as u8);
            let picked = [items.first(), items.get(i / 2), items.get(i), items.last()].map(Option::<&u8>::copied);
            let places = (items.binary_search(&needle), items.partition_point(|&item| item < needle));
            (picked, places, items.contains(&needle), items.iter().rposition(|item| item % 2 == 1))
        }};
    }
    let items = Vec::from_iter((0..60).map(|i| 3 * i));
    let vector = up(on, &items);
    let view = vector.view();
    let expected = Vec::from_iter((0..=60).map(|i| read!(&items[..i], i)));
    same(&to_vec(on, tabulated(61, move |i| read!(view.slice(..i), i)))?, &expected);

    if kind(on) == Kind::Host {
        assert_eq!(view.as_slice(), items);
    } else {
        assert!(panic_message(|| view.iter()).contains("but this code runs on the host"));
    }
    Ok(())
}
