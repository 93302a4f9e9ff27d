//! Reversal.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(reverses);

fn reverses(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.words();
        turns(on, &x, &reversed(&x), |data| reverse(on, data));
        writes(on, &reversed(&x), |out| reverse_copy(on, &up(on, &x), out));
        Ok(())
    })
}
