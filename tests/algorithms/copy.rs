//! Copies and swaps.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(copies);

fn copies(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (a, b) = (case.words(), case.words());
        let (mut left, mut right) = (up(on, &a), up(on, &b));
        writes(on, &a, |out| copy(on, &left, out));
        same(&collect(on, &left)?.to_vec()?, &a);
        let i = case.up_to(case.len);
        assert_eq!(get(on, &left, i)?, a.get(i).copied());
        swap_ranges(on, &mut left, &mut right)?;
        same(&left.to_vec()?, &b);
        same(&right.to_vec()?, &a);
        Ok(())
    })
}
