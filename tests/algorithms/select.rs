//! `copy_if` and `copy_where`.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(copies_some);

fn copies_some(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        selects(on, &filtered(&x, is_odd), |out| copy_if(on, &up(on, &x), out, is_odd));
        selects(on, &filtered(&x, is_odd), |out| copy_where(on, &up(on, &x), &up(on, &flags), out));
        Ok(())
    })
}
