//! Constants, sequences and tables.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(fills);

fn fills(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let indices = 0..case.len;
        writes(on, &vec![7u32; case.len], |out| fill(on, out, 7));
        let counters: Vec<i8> =
            std::iter::successors(Some(-100i8), |x| Some(x.wrapping_add(3))).take(case.len).collect();
        writes(on, &counters, |out| sequence(on, out, -100, 3));
        writes(on, &Vec::from_iter(indices.clone().map(|i| 1.0 - i as f64 / 4.0)), |out| sequence(on, out, 1.0, -0.25));
        writes(on, &Vec::from_iter(indices.map(|i| i * i)), |out| tabulate(on, out, |i| i * i));
        Ok(())
    })
}
