//! Folds, counts and extremes.

use crate::case::{for_all, for_all_and_long};
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(folds_in_order, counts, extremes);

fn folds_in_order(on: &Auto) -> Outcome {
    assert_eq!(reduce(on, &up(on, &[(3, 0), (1, 5)]), (2, 1), compose)?, (6, 8));
    for_all_and_long(on, |case| {
        let maps = case.items(affine);
        let (want, maps) = (maps.iter().copied().fold((3, 4), compose), up(on, &maps));
        assert_eq!(reduce(on, &maps, (3, 4), compose)?, want);
        writes(on, &[want], |out| reduce_into(on, &maps, out, (3, 4), compose));
        Ok(())
    })
}

fn counts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.runs();
        let xs = up(on, &x);
        assert_eq!(count(on, &xs, 0)?, filtered(&x, |x| x == 0).len());
        assert_eq!(count_if(on, &xs, is_odd)?, filtered(&x, is_odd).len());
        assert_eq!(unique_count(on, &xs)?, x.chunk_by(|a, b| a == b).count());
        assert_eq!(unique_count_by(on, &xs, follows)?, x.chunk_by(|&a, &b| follows(a, b)).count());
        Ok(())
    })
}

fn extremes(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.keys();
        let (xs, located) = (up(on, &x), || x.iter().copied().enumerate());
        // Of ties, `min_by_key` gives the first.
        let ends =
            |key: fn(u32) -> u32| (located().min_by_key(|x| key(x.1)), located().min_by_key(|x| Reverse(key(x.1))));

        let (least, greatest) = ends(|x| x);
        assert_eq!((min_element(on, &xs)?, max_element(on, &xs)?), (least, greatest));
        assert_eq!(minmax_element(on, &xs)?, least.zip(greatest));
        assert_eq!((min_element_by(on, &xs, op::greater)?, max_element_by(on, &xs, op::greater)?), (greatest, least));
        assert_eq!(minmax_element_by(on, &xs, op::greater)?, greatest.zip(least));

        let (least, greatest) = ends(half);
        assert_eq!((min_element_on(on, &xs, half)?, max_element_on(on, &xs, half)?), (least, greatest));
        assert_eq!(minmax_element_on(on, &xs, half)?, least.zip(greatest));
        Ok(())
    })
}
