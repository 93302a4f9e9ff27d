//! How far a range is sorted.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(sortedness);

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
