//! Rotations and shifts.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(rotates, shifts);

fn rotates(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mid) = (case.words(), case.up_to(case.len));
        let mut want = x.clone();
        want.rotate_left(mid);
        turns(on, &x, &want, |data| rotate(on, data, mid));
        writes(on, &want, |out| rotate_copy(on, &up(on, &x), out, mid));
        Ok(())
    })
}

fn shifts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, len) = (case.words(), case.len);
        for n in [case.up_to(1), case.up_to(len + 1)] {
            let (mut left, mut right, moved) = (x.clone(), x.clone(), len.saturating_sub(n));
            left.copy_within(len - moved.., 0);
            right.copy_within(..moved, len - moved);
            turns(on, &x, &left, |data| shift_left(on, data, n));
            turns(on, &x, &right, |data| shift_right(on, data, n));
        }
        Ok(())
    })
}
