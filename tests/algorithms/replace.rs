//! Replacement, in place and into a copy.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(replaces);

fn replaces(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.keys();
        let (xs, flags) = (up(on, &x), up(on, &mapped(&x, is_odd)));
        let no_zeros = mapped(&x, |x| if x == 0 { 99 } else { x });
        turns(on, &x, &no_zeros, |data| replace(on, data, 0, 99));
        writes(on, &no_zeros, |out| replace_copy(on, &xs, out, 0, 99));
        let no_odds = mapped(&x, |x| if is_odd(x) { 98 } else { x });
        turns(on, &x, &no_odds, |data| replace_if(on, data, 98, is_odd));
        turns(on, &x, &no_odds, |data| replace_where(on, data, &flags, 98));
        writes(on, &no_odds, |out| replace_copy_if(on, &xs, out, 98, is_odd));
        writes(on, &no_odds, |out| replace_copy_where(on, &xs, &flags, out, 98));
        Ok(())
    })
}
