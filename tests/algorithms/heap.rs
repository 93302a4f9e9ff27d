//! How far a range is a heap.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(heaps);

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
