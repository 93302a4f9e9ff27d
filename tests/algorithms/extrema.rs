//! The least and the greatest item.

use crate::support::*;
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(extremes);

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
