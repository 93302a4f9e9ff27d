//! Errors name their cause, and the policy goes on working.

use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

under_every_policy!(of_flat_map, lengths_have_64_bits, short_outputs, closures_that_change, panics_in_any_closure);
under_every_policy!(sums_of_groups_overflow_as_plus_does);

#[track_caller]
fn says<T>(outcome: scramjet::Result<T>, words: &str) {
    let said = outcome.err().expect("it succeeded").to_string();
    assert!(said.contains(words), "{said}");
}

fn of_flat_map(on: &Auto) -> Outcome {
    let spans = |len, each: u64| on.iter(0..len).flat_map(move |_: u32| 0..each).count();
    says(spans(5000, u64::MAX / 4000), "more items than a `usize` can count");
    says(spans(1, u64::MAX), "more items than a `usize` can count");
    says(on.iter(0..3u32).flat_map(counting).count(), "has no end");
    says(on.iter(0..3u32).flat_map(|n| zip((0..n, 0..2u32))).count(), "different lengths");
    says(on.iter(0..usize::MAX).flat_map(|x| [x, x]).count(), "too long");
    says(on.iter(counting(0u32)).filter(is_odd).count(), "no end");
    says(on.iter(counting(0u32)).for_each(drop), "no end");
    assert_eq!(spans(3, 4)?, 12);
    Ok(())
}

fn lengths_have_64_bits(on: &Auto) -> Outcome {
    let long = on.iter(1..4u64).flat_map(|k| k..k + (k << 40));
    assert_eq!(long.count()?, 6 << 40);
    if kind(on) == Kind::Gpu {
        let len: u64 = unless_small((1 << 31) + 5, 5000);
        let both = on.iter(0..2u64).flat_map(move |k| k * len..(k + 1) * len);
        assert_eq!(both.filter(|x| x % 2 == 1).map(|x| (1, x)).sum()?, (len, len * len));
        assert_eq!(both.map(|x| (x % 2, 1u64)).grouped().sum()?.1.to_vec()?, [len, len]);
    }
    Ok(())
}

fn short_outputs(on: &Auto) -> Outcome {
    let (x, mut out) = (up(on, &ids(0, 9000)), up(on, &[7u32; 100]));
    let outcome = on.iter(&x).filter(is_odd).copy_to(out.slice_mut(..99));
    assert!(matches!(outcome, Err(Error::OutputTooShort { needed: 4500, len: 99, .. })), "{outcome:?}");
    let outcome = on.iter(&x).copy_to(out.slice_mut(..99));
    assert!(matches!(outcome, Err(Error::OutputTooShort { needed: 9000, len: 99, .. })), "{outcome:?}");
    assert_eq!(out.to_vec()?[99], 7);
    Ok(())
}

/// A key that is another each time that it is asked for.
#[derive(Clone, Copy)]
struct Fickle<'a>(AtomicView<'a, u32, Dynamic>);

impl Ordered for Fickle<'_> {
    type Key = u32;

    fn key(self) -> u32 {
        self.0.fetch_add(0, 1) % 3
    }
}

/// The closure of `flat_map` and the key of a group are asked once, so a change of mind cannot make them inconsistent.
fn closures_that_change(on: &Auto) -> Outcome {
    let mut counter = up(on, &[0u32]);
    let fickle = Fickle(counter.atomic_view());
    let items = on.iter(0..3000u32).flat_map(move |_| 0..fickle.key()).to_vec()?;
    assert_eq!((items.len(), items.iter().sum()), (3000, 1000u32));
    assert_eq!(on.iter(constant(fickle)).take(3000).counts()?.1.to_vec()?, [1000; 3]);

    let mut asked = up(on, &[0u32]);
    let asked = asked.atomic_view();
    says(on.iter(0..1u32).filter(move |_| asked.fetch_add(0, 1) == 0).find(|_| true), "and then dropped it");
    Ok(())
}

/// Each of 100 keys has 30 of the same term. They fit, and 30 of the next larger one do not.
fn sums_of_groups_overflow_as_plus_does(on: &Auto) -> Outcome {
    macro_rules! check {
        ($($limit:expr => $step:expr),*) => {$(
            let sums = |term| on.iter(0..3000u32).map(move |i| (i % 100, term)).grouped().sum()?.1.to_vec();
            assert_eq!(sums($limit / 30)?, [$limit / 30 * 30; 100]);
            let term = $limit / 30 + $step;
            match catch_unwind(AssertUnwindSafe(|| sums(term))) {
                Ok(Ok(sums)) => assert!(!cfg!(debug_assertions) && sums == [term.wrapping_mul(30); 100]),
                Err(_) | Ok(Err(Error::Panicked { .. })) => assert!(cfg!(debug_assertions)),
                Ok(Err(error)) => return Err(error),
            }
        )*};
    }
    check!(u32::MAX => 1u32, u64::MAX => 1u64, i64::MIN => -1i64);
    Ok(())
}

/// That `call` panics on the line of the caller.
#[track_caller]
fn panics<T>(on: &Auto, call: impl FnOnce() -> scramjet::Result<T>) {
    match (kind(on), catch_unwind(AssertUnwindSafe(|| call().map(drop)))) {
        (Kind::Host, Err(_)) => {}
        (Kind::Sim | Kind::Gpu, Ok(Err(Error::Panicked { file, line, .. }))) => {
            assert_eq!((file.as_str(), line), (Location::caller().file(), Location::caller().line()));
        }
        (_, outcome) => panic!("{outcome:?}"),
    }
}

fn panics_in_any_closure(on: &Auto) -> Outcome {
    let (x, table) = (up(on, &ids(0, 20_000)), up(on, &ids(0, 19_990)));
    let (items, view) = (on.iter(&x), table.view());
    let pairs = items.map(|x| (x % 7, x));
    panics(on, || items.filter(move |x| is_odd(view[x as usize])).count());
    panics(on, || items.flat_map(move |x| 0..view[x as usize] % 3).count());
    panics(on, || items.fold(0, move |most, x| view[x as usize].max(most), op::max));
    panics(on, || items.map(move |x| (view[x as usize] % 7, x)).grouped().max());
    panics(on, || pairs.grouped().reduce(move |_, later| view[later as usize]));
    assert_eq!(pairs.grouped().min()?.1.to_vec()?, ids(0, 7));
    Ok(())
}
