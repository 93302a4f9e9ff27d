//! `for_each`.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(visits);

fn visits(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mut want) = (case.keys(), [0u32; 16]);
        x.iter().for_each(|&x| want[x as usize % 16] += 1);
        turns(on, &[0; 16], &want, |counts| {
            let bins = counts.atomic_view();
            for_each(on, &up(on, &x), move |x| _ = bins.fetch_add(x as usize % 16, 1))
        });
        Ok(())
    })
}
