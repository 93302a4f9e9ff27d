//! Differences of neighbours, and the search for a pair of them.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(differences, neighbours);

fn differences(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.words();
        let want: Vec<u32> =
            x.first().copied().into_iter().chain(x.windows(2).map(|w| w[1].wrapping_sub(w[0]))).collect();
        writes(on, &want, |out| adjacent_difference(on, &up(on, &x), out, u32::wrapping_sub));
        turns(on, &x, &want, |data| adjacent_difference_in_place(on, data, u32::wrapping_sub));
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
