//! Integers as another type.

use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::panic::catch_unwind;

under_every_policy!(positions_in_any_integer, a_number_that_does_not_fit_panics);

fn positions_in_any_integer(on: &Auto) -> Outcome {
    let (sorted, needles) = (ids(10, 30_000), numbers(1, 5000, 40_000));
    let expected = mapped(&needles, |needle| sorted.partition_point(|&item| item < needle) as i16);
    let (sorted, needles) = (up(on, &sorted), up(on, &needles));
    writes(on, &expected, |out| lower_bound_each(on, &sorted, &needles, out.checked_cast()));
    same(&to_vec(on, up(on, &expected).checked_cast::<u64>())?, &mapped(&expected, |position| position as u64));

    // In place, the arithmetic is that of the wider type.
    turns(on, &[200u8, 100], &[150, 75], |data| {
        transform_in_place(on, data.view_mut().checked_cast(), |x: u32| x * 3 / 4)
    });
    Ok(())
}

/// That `call` panics, and names this line of this file.
#[track_caller]
fn panics_at(on: &Auto, line: u32, call: impl FnOnce() -> Outcome) {
    if kind(on) == Kind::Host {
        let said = panic_message(call);
        assert!(said.contains("does not fit in `u8`") && said.contains(&format!("{}:{line}:", file!())), "{said}");
    } else {
        let outcome = call();
        let is_here = matches!(&outcome, Err(Error::Panicked { file, line: at, .. }) if file == file!() && *at == line);
        assert!(is_here, "{outcome:?}");
    }
}

fn a_number_that_does_not_fit_panics(on: &Auto) -> Outcome {
    let (input, mut out) = (up(on, &[0, 255, -1]), Vector::<u8, _>::with_capacity(on, 300)?);
    panics_at(on, line!(), || to_vec(on, input.checked_cast::<u8>()).map(drop));
    panics_at(on, line!(), || copy(on, 0..257usize, out.spare().checked_cast()));
    assert!(out.is_empty());
    copy(on, 0..256usize, out.spare().checked_cast())?;
    assert_eq!(out.last()?, Some(255));
    Ok(())
}

#[test]
fn a_cast_fails_where_try_from_does() {
    macro_rules! compare {
        ($($From:ty),* => $To:tt) => { $(compare!(@from $From, $To);)* };
        (@from $From:ty, [$($To:ty),*]) => {$(
            for x in [<$From>::MIN, <$From>::MAX, 0, 127, !0, <$To>::MAX as $From, <$To>::MIN as $From] {
                let cast = catch_unwind(|| constant(x).checked_cast::<$To>().at(0));
                assert_eq!(cast.ok(), <$To>::try_from(x).ok(), "{x} as {}", stringify!($To));
            }
        )*};
    }
    compare!(i8, u8, i32, u32, i64, usize, i128, u128 => [i8, u16, i32, u32, isize, u64, i128, u128]);
}
