//! The positions that would sort a range.

use crate::support::*;
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(argsorts);

fn argsorts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, positions) = (case.runs(), Vec::from_iter(0..case.len));
        let xs = up(on, &x);
        same(&argsort(on, &xs)?.to_vec()?, &sorted_on(&positions, |i| x[i]));
        same(&argsort_by(on, &xs, op::greater)?.to_vec()?, &sorted_on(&positions, |i| Reverse(x[i])));
        same(&argsort_on(on, &xs, half)?.to_vec()?, &sorted_on(&positions, |i| half(x[i])));
        Ok(())
    })
}

/// Keys that are sorted in five parts, and keys that are looked up.
#[test]
fn argsorts_of_wide_keys() -> Outcome {
    let x = Case::new(5003, 700, 1).keys();
    let want = sorted_on(&Vec::from_iter(0..x.len()), |i| x[i]);
    same(&argsort_on(&Par, &x, |x| [x; 16])?.to_vec()?, &want);
    same(&argsort_on(&Par, &x, |x| [x; 17])?.to_vec()?, &want);
    Ok(())
}
