//! Sorts, against the stable sort of `std`.

use crate::support::*;
use scramjet::__private::Tuned;
use scramjet::Ordered;
use scramjet::prelude::*;
use scramjet_kernels::kernel::radix_pass::Portable;
use std::cmp::Reverse;
use std::fmt::Debug;

under_every_policy!(
    words,
    signed_keys,
    with_the_shared_memory_of_any_gpu,
    zipped_keys,
    pairs,
    pairs_that_fill_a_word,
    key_function,
    order_of_its_own,
    comparator,
    comparator_pairs,
    operators_as_comparators,
    falling_keys
);

fn words(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let x = mapped(&case.keys(), scramble);
        turns(on, &x, &sorted_on(&x, |x| x), |data| sort(on, data));
        Ok(())
    })
}

fn signed_keys(on: &Auto) -> Outcome {
    for_all(on, |case| {
        // Only some digits vary, so a sort may skip an odd or an even number of passes.
        let shift = 8 * case.up_to(4);
        let x = mapped(&case.keys(), |key| i64::from(key as i32 ^ -(key as i32 & 1)) << shift);
        turns(on, &x, &sorted_on(&x, |x| x), |data| sort(on, data));
        Ok(())
    })
}

/// A GPU with more shared memory than sm_75 would take longer tiles for these items.
fn with_the_shared_memory_of_any_gpu(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let x = mapped(&case.keys(), |key| i64::from(scramble(key) as i32));
        turns(on, &x, &sorted_on(&x, |x| x), |data| sort(&Tuned(on.clone(), Portable), data));
        Ok(())
    })
}

fn zipped_keys(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (a, b) = (mapped(&case.keys(), |key| key as i8), case.items(|rng| Reverse(rng.u16(..))));
        let (mut first, mut second) = (up(on, &a), up(on, &b));
        sort(on, zip((&mut first, &mut second)))?;
        same(&paired(&first.to_vec()?, &second.to_vec()?), &sorted_on(&paired(&a, &b), |pair| pair));
        Ok(())
    })
}

fn pairs(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (k, v) = (case.keys(), Vec::from_iter(0..case.len));
        let (mut keys, mut values) = (up(on, &k), up(on, &v));
        sort_by_key(on, &mut keys, &mut values)?;
        same(&paired(&keys.to_vec()?, &values.to_vec()?), &sorted_on(&paired(&k, &v), |pair| pair.0));
        Ok(())
    })
}

/// Scratch holds these as whole rows. With keys of one or three digits, the last pass leaves them there.
fn pairs_that_fill_a_word(on: &Auto) -> Outcome {
    fn sorts<T: Ordered + Ord + Debug>(on: &Auto, k: &[T], v: &[T]) -> Outcome {
        let (mut keys, mut values) = (up(on, k), up(on, v));
        sort_by_key(on, &mut keys, &mut values)?;
        same(&paired(&keys.to_vec()?, &values.to_vec()?), &sorted_on(&paired(k, v), |pair| pair.0));
        Ok(())
    }
    for digits in 1..=3 {
        let mut case = Case::new(
            if kind(on) == Kind::Gpu { unless_small(1_000_003, 40_003) } else { 17_003 },
            1 << (8 * digits),
            1,
        );
        let (k, v) = (case.keys(), case.words());
        sorts(on, &k, &v)?;
        sorts(on, &mapped(&k, |key| u64::from(key) << 16), &mapped(&v, |value| !u64::from(value)))?;
    }
    Ok(())
}

fn key_function(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (scores, rows) = (mapped(&case.keys(), |key| key as u16), case.permutation());
        let table = up(on, &scores);
        let (score, want) = (table.view(), sorted_on(&rows, |row| scores[row as usize]));
        turns(on, &rows, &want, |data| sort_on(on, data, move |row| score[row as usize]));
        Ok(())
    })
}

fn order_of_its_own(on: &Auto) -> Outcome {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Hit {
        id: u32,
        late: bool,
        grade: char,
    }
    impl Ordered for Hit {
        type Key = (bool, [char; 1]);

        fn key(self) -> Self::Key {
            (self.late, [self.grade])
        }
    }
    for_all(on, |case| {
        let hits =
            case.items(|rng| Hit { id: rng.u32(..), late: rng.bool(), grade: ['a', 'é', '𝄞'][rng.usize(..3)] });
        turns(on, &hits, &sorted_on(&hits, Hit::key), |data| sort(on, data));
        Ok(())
    })
}

fn comparator(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let x = case.keys();
        turns(on, &x, &sorted_on(&x, half), |data| sort_by(on, data, |a, b| half(a) < half(b)));
        Ok(())
    })
}

fn comparator_pairs(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (k, v) = (case.keys(), Vec::from_iter(0..case.len));
        let (mut keys, mut values) = (up(on, &k), up(on, &v));
        sort_by_key_by(on, &mut keys, &mut values, |a, b| a > b)?;
        same(&paired(&keys.to_vec()?, &values.to_vec()?), &sorted_on(&paired(&k, &v), |pair| Reverse(pair.0)));
        Ok(())
    })
}

/// Each way of reading bits: with and without a sign, and as a float. The values show that it is stable.
fn operators_as_comparators(on: &Auto) -> Outcome {
    fn check<T: Ordered>(on: &Auto, items: &[T]) -> Outcome {
        let (mut rising, mut falling) = (ids(0, items.len()), ids(0, items.len()));
        let precedes = |a: u32, b: u32| op::less(items[a as usize], items[b as usize]);
        rising.sort_by(|&a, &b| precedes(b, a).cmp(&precedes(a, b)));
        falling.sort_by(|&a, &b| precedes(a, b).cmp(&precedes(b, a)));
        let values = up(on, &ids(0, items.len()));
        turns(on, &values.to_vec()?, &rising, |values| sort_by_key_by(on, &mut up(on, items), values, op::less));
        turns(on, &values.to_vec()?, &falling, |values| sort_by_key_by(on, &mut up(on, items), values, op::greater));
        Ok(())
    }
    let odd = [0.0, -0.0, f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 5e-324, -5e-324];
    let x = mapped(&crate::support::words(unless_small(15_000, 300), 1), scramble);
    check(on, &mapped(&x, |x| x as i16))?;
    check(on, &mapped(&x, |x| odd.get(x as usize % 16).copied().unwrap_or(f64::from(x as i32))))?;
    let bytes = mapped(&x, |x| x as i8);
    turns(on, &bytes, &sorted_on(&bytes, Reverse), |data| sort_by(on, data, op::greater));
    turns(on, &x, &sorted_on(&x, Reverse), |data| sort_by(on, data, op::greater));
    Ok(())
}

/// With ties, turning the input round would not be stable.
fn falling_keys(on: &Auto) -> Outcome {
    for (len, step) in [(2, 1), (1001, 1), (1000, 2), (unless_small(100_001, 3), 1)] {
        let pairs = Vec::from_iter((0..len).map(|i: u32| ((len - i) / step, i)));
        turns(on, &pairs, &sorted_on(&pairs, |pair| pair.0), |data| sort_on(on, data, |pair| pair.0));
    }
    Ok(())
}

under_every_policy!(a_few_items_are_sorted_by_their_ranks);

/// A device ranks up to 48 items for each multiprocessor. The simulator has two, and does so only under a queue.
fn a_few_items_are_sorted_by_their_ranks(on: &Auto) -> Outcome {
    let on = &*on.queued()?;
    for len in [64, 65, 95, 96, unless_small(1000, 200), unless_small(6144, 100)] {
        let pairs = Vec::from_iter(crate::support::words(len, 5).into_iter().map(|x| x % 40).zip(0u32..));
        let want = sorted_on(&pairs, |pair| pair.0);
        turns(on, &pairs, &want, |data| sort_on(on, data, |pair| pair.0));
        turns(on, &pairs, &want, |data| sort_by(on, data, |a, b| a.0 < b.0));
    }
    let items = ids(0, 96);
    let mut data = up(on, &items);
    let mut on = on.queued()?;
    _ = sort_by(&on, &mut data, |a, b| (a + 1) % 3 == b % 3);
    on.reset()?;
    same(&sorted_on(&data.to_vec()?, |item| item), &items);
    Ok(())
}
