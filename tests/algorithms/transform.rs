//! Transforms of all items, and of some.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(transforms, conditional_transforms);

fn transforms(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, y) = (case.words(), case.items(|rng| rng.u64(..1 << 40)));
        let (xs, a) = (up(on, &x), u64::from(case.spread % 100));
        writes(on, &mapped(&x, half), |out| transform(on, &xs, out, half));
        turns(on, &x, &mapped(&x, half), |data| transform_in_place(on, data, half));
        let axpy = move |x: u32, y: u64| a * u64::from(x) + y;
        turns(on, &y, &mapped(&paired(&x, &y), |(x, y)| axpy(x, y)), |y| transform_in_place_with(on, &xs, y, axpy));
        Ok(())
    })
}

fn conditional_transforms(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (flags, before) = (case.flags(), case.words());
        let x = odd_where(&flags);
        let want = mapped(&paired(&x, &before), |(x, old)| if is_odd(x) { half(x) } else { old });
        turns(on, &before, &want, |out| transform_if(on, &up(on, &x), out, half, is_odd));
        turns(on, &before, &want, |out| transform_where(on, &up(on, &x), &up(on, &flags), out, half));
        Ok(())
    })
}
