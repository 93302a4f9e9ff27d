//! Closures that lie, and input that is not sorted. Calls end, lose nothing and invent nothing.

use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

under_every_policy!(comparators, key_functions, two_way_ranges, unsorted_sides, predicates);

/// Guard items on both sides of the data. No data has this value.
const GUARD: u32 = u32::MAX;

/// Runs `call` on the items between guards, and gives what they became.
fn guarded(on: &Auto, items: &[u32], call: impl FnOnce(ViewMut<u32, Dynamic>)) -> Vec<u32> {
    let mut all = up(on, &[&[GUARD; 64], items, &[GUARD; 64]].concat());
    call(all.slice_mut(64..64 + items.len()));
    let all = all.to_vec().unwrap();
    assert!(all[..64].iter().chain(&all[64 + items.len()..]).all(|&item| item == GUARD));
    all[64..64 + items.len()].to_vec()
}

#[track_caller]
fn is_permutation(mut got: Vec<u32>) {
    got.sort_unstable();
    same(&got, &ids(0, got.len()));
}

/// A comparator that is no order, in one of five ways. The last changes its answers.
fn lie(way: usize, clock: AtomicView<u32, Dynamic>) -> impl Fn(u32, u32) -> bool + Plain {
    move |a, b| match way {
        0 => a / 8 >= b / 8,
        1 => is_odd(scramble(a ^ scramble(b))),
        2 => true,
        3 => (a + 1) % 3 == b % 3,
        _ => is_odd(scramble(clock.fetch_add(0, 1))),
    }
}

fn comparators(on: &Auto) -> Outcome {
    let trial = |case: &mut Case| {
        let (mut clock, way) = (up(on, &[0]), case.up_to(4));
        is_permutation(guarded(on, &case.permutation(), |data| {
            let outcome = sort_by(on, data, lie(way, clock.atomic_view()));
            assert!(matches!(outcome, Ok(()) | Err(Error::LawlessOrder { .. })), "{outcome:?}");
        }));
        Ok(())
    };
    for_all(on, trial)?;
    (1..600)
        .step_by(if kind(on) == Kind::Sim { 23 } else { unless_small(1, 149) })
        .try_for_each(|len| trial(&mut Case::new(len, 1, len as u64)))
}

fn key_functions(on: &Auto) -> Outcome {
    for_all(on, |case| {
        // The key is steady for some calls, so that the change can come in any pass.
        let (mut clock, steady) = (up(on, &[0u32]), case.up_to(3 * case.len) as u32);
        let clock = clock.atomic_view();
        let key = move |x: u32| scramble(x ^ clock.fetch_add(0, 1).saturating_sub(steady)) as u16;
        is_permutation(guarded(on, &case.permutation(), |data| {
            let outcome = sort_on(on, data, key);
            assert!(matches!(outcome, Ok(()) | Err(Error::UnsteadyKey { .. })), "{outcome:?}");
        }));
        Ok(())
    })
}

fn two_way_ranges(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut clock = up(on, &[0u32]);
        let clock = clock.atomic_view();
        let ticks = guarded(on, &vec![0; case.len], |data| {
            sort(on, data.bimap(move |_| clock.fetch_add(0, 1), |tick| tick)).unwrap();
        });
        same(&ticks, &ids(0, case.len));
        Ok(())
    })
}

fn unsorted_sides(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, split, mut clock) = (case.permutation(), case.up_to(case.len), up(on, &[0]));
        let (xs, blank, less) = (up(on, &x), vec![GUARD; case.len], lie(case.up_to(4), clock.atomic_view()));
        let (left, right) = (xs.slice(..split), xs.slice(split..));
        for honest in [true, false] {
            let merged = guarded(on, &blank, |out| {
                if honest { merge(on, left, right, out) } else { merge_by(on, left, right, out, less) }.unwrap();
            });
            assert!(merged.iter().all(|&item| (item as usize) < case.len));
        }

        let united = written(on, case.len, |out| set_union_by(on, left, right, out, less).map(drop));
        assert!(united.iter().all(|&item| (item as usize) < case.len));

        // Only the left keys have values, so no other key may come out.
        let mut keys = Vector::with_capacity(on, case.len)?;
        let places = written(on, case.len, |out| {
            set_difference_by_key_by(on, left, right, counting(0), keys.spare(), out, less).map(drop)
        });
        same(&mapped(&places, |i: usize| x[..split][i]), &keys.to_vec()?);
        Ok(())
    })
}

fn predicates(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mut clock, mut kept) = (ids(0, case.len), up(on, &[0]), 0);
        let eq = lie(4, clock.atomic_view());
        is_permutation(guarded(on, &x, |data| _ = partition(on, data, move |x| eq(x, x)).unwrap()));
        let firsts = guarded(on, &x, |data| kept = unique_by(on, data, eq).unwrap());
        assert!(firsts[..kept].is_sorted_by(|a, b| a < b) && firsts.iter().all(|&item| (item as usize) < case.len));
        Ok(())
    })
}

#[test]
fn an_argsort_in_parts_gives_a_permutation_or_an_error() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    #[derive(Clone, Copy)]
    struct Restless(#[expect(dead_code, reason = "its size makes for two parts")] [u32; 3]);
    impl Ordered for Restless {
        type Key = u32;
        fn key(self) -> u32 {
            // Each part is in order when it is sorted, and the keys are noise when the parts are merged.
            let call = CALLS.fetch_add(1, Relaxed);
            if call < 10_000 { call } else { scramble(call) }
        }
    }
    match argsort(&Seq, constant(Restless([0; 3])).take(4000)) {
        Ok(order) => is_permutation(mapped(&order.to_vec().unwrap(), |i| i as u32)),
        Err(error) => assert!(matches!(error, Error::UnsteadyKey { .. }), "{error}"),
    }
}
