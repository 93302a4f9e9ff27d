//! Searches from the front, and the tests that are built on them.

use crate::case::{Case, for_all, for_all_and_long};
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;

under_every_policy!(finds_the_first, quantifiers, mismatches, neighbours, sortedness, heaps, partitions);

/// Changes up to three items. A search must pass over everything before the first, and not settle for a later one.
fn spoil(case: &mut Case, items: &mut [u32], change: fn(u32) -> u32) {
    for _ in 0..case.up_to(3) {
        let i = [case.up_to(case.len), case.len.saturating_sub(1), case.up_to(case.len) / 256 * 256][case.up_to(2)];
        if let Some(item) = items.get_mut(i) {
            *item = change(*item);
        }
    }
}

fn finds_the_first(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let mut x = vec![2; case.len];
        spoil(case, &mut x, |_| 5);
        let (xs, want) = (up(on, &x), x.iter().position(|&x| x == 5));
        assert_eq!(find(on, &xs, 5)?, want);
        assert_eq!(find_if(on, &xs, is_odd)?, want);
        assert_eq!(find_if_not(on, &up(on, &mapped(&x, |x| x + 1)), is_odd)?, want);
        Ok(())
    })
}

fn quantifiers(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let flags = case.flags();
        let xs = up(on, &odd_where(&flags));
        assert_eq!(all_of(on, &xs, is_odd)?, !flags.contains(&false));
        assert_eq!(any_of(on, &xs, is_odd)?, flags.contains(&true));
        assert_eq!(none_of(on, &xs, is_odd)?, !flags.contains(&true));
        Ok(())
    })
}

fn mismatches(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let a = case.words();
        let mut b = a.clone();
        spoil(case, &mut b, |x| !x);
        b.resize((case.len + case.up_to(2)).saturating_sub(1), 0);
        let (left, right, want) = (up(on, &a), up(on, &b), a.iter().zip(&b).position(|(a, b)| a != b));
        assert_eq!((mismatch(on, &left, &right)?, equal(on, &left, &right)?), (want, a == b));
        let (wide, eq) = (up(on, &mapped(&b, i64::from)), |a: u32, b: i64| i64::from(a) == b);
        assert_eq!((mismatch_by(on, &left, &wide, eq)?, equal_by(on, &left, &wide, eq)?), (want, a == b));
        assert!(equal(on, &left, &left)?);
        Ok(())
    })
}

fn neighbours(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut x = mapped(&ids(1, case.len), |i| 3 * i);
        spoil(case, &mut x, |x| x.saturating_sub(3));
        spoil(case, &mut x, |x| x + 2);
        assert_eq!(adjacent_find(on, &up(on, &x))?, x.windows(2).position(|w| w[0] == w[1]));
        assert_eq!(adjacent_find_by(on, &up(on, &x), follows)?, x.windows(2).position(|w| follows(w[0], w[1])));
        Ok(())
    })
}

fn sortedness(on: &Auto) -> Outcome {
    let until = |x: &[u32]| x.chunk_by(|a, b| a <= b).next().map_or(0, <[u32]>::len);
    for_all(on, |case| {
        let mut x = case.keys();
        x.sort_unstable();
        spoil(case, &mut x, |x| x ^ 1);
        spoil(case, &mut x, half);
        let (xs, falling, halves) = (up(on, &x), up(on, &mapped(&x, |x| !x)), mapped(&x, half));
        assert_eq!((is_sorted(on, &xs)?, is_sorted_until(on, &xs)?), (x.is_sorted(), until(&x)));
        assert_eq!(is_sorted_by(on, &falling, op::greater)?, x.is_sorted());
        assert_eq!(is_sorted_until_by(on, &falling, op::greater)?, until(&x));
        assert_eq!(
            (is_sorted_on(on, &xs, half)?, is_sorted_until_on(on, &xs, half)?),
            (halves.is_sorted(), until(&halves))
        );
        Ok(())
    })
}

fn heaps(on: &Auto) -> Outcome {
    let until = |x: &[u32]| (1..x.len()).find(|&i| x[i] > x[(i - 1) / 2]).unwrap_or(x.len());
    for_all(on, |case| {
        let mut x = std::collections::BinaryHeap::from(case.keys()).into_vec();
        spoil(case, &mut x, |x| x.saturating_mul(2) | 1);
        let (xs, flipped) = (up(on, &x), up(on, &mapped(&x, |x| !x)));
        let (want, of_halves) = (until(&x), until(&mapped(&x, half)));
        assert_eq!((is_heap(on, &xs)?, is_heap_until(on, &xs)?), (want == x.len(), want));
        assert_eq!(is_heap_by(on, &flipped, op::greater)?, want == x.len());
        assert_eq!(is_heap_until_by(on, &flipped, op::greater)?, want);
        assert_eq!((is_heap_on(on, &xs, half)?, is_heap_until_on(on, &xs, half)?), (of_halves == x.len(), of_halves));
        Ok(())
    })
}

fn partitions(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut x = vec![1; case.up_to(case.len)];
        x.resize(case.len, 2);
        spoil(case, &mut x, |x| x + 1);
        let point = x.iter().take_while(|&&x| is_odd(x)).count();
        assert_eq!(partition_point(on, &up(on, &x), is_odd)?, point);
        assert_eq!(is_partitioned(on, &up(on, &x), is_odd)?, filtered(&x, is_odd).len() == point);
        Ok(())
    })
}
