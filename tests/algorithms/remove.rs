//! Removal, in place and into a copy.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(removes, removes_into_a_copy);

fn removes(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (flags, keys) = (case.flags(), case.keys());
        let x = odd_where(&flags);
        let evens = filtered(&x, |x| !is_odd(x));
        keeps(on, &x, &evens, |data| remove_if(on, data, is_odd));
        keeps(on, &x, &evens, |data| remove_where(on, data, &up(on, &flags)));
        keeps(on, &keys, &filtered(&keys, |key| key != 1), |data| remove(on, data, 1));
        Ok(())
    })
}

fn removes_into_a_copy(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (flags, keys) = (case.flags(), case.keys());
        let x = odd_where(&flags);
        let evens = filtered(&x, |x| !is_odd(x));
        selects(on, &evens, |out| remove_copy_if(on, &up(on, &x), out, is_odd));
        selects(on, &evens, |out| remove_copy_where(on, &up(on, &x), &up(on, &flags), out));
        selects(on, &filtered(&keys, |key| key != 1), |out| remove_copy(on, &up(on, &keys), out, 1));
        Ok(())
    })
}
