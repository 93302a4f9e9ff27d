//! Folds, with an operator that does not commute.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(folds_in_order);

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
