//! A loop of four kernels that do next to nothing, which shows what a call costs. The size counts items.

use crate::bench::{Array, Bench, Outcome};
use scramjet::prelude::*;
use std::mem::swap;

/// That makes 10,000 kernels.
const ROUNDS: u32 = 2500;

pub fn run(bench @ &Bench { on, n, .. }: &Bench) -> Outcome {
    bench.time(|| {
        let (mut items, mut next) = (Array::filled(on, n, 0u32)?, Array::filled(on, n, 0u32)?);
        for round in 0..ROUNDS {
            transform(on, &items, &mut next, move |x| x ^ round)?;
            transform_in_place(on, &mut next, move |x| x.wrapping_mul(3).wrapping_add(round))?;
            transform_in_place_with(on, &next, &mut items, u32::wrapping_add)?;
            transform_in_place(on, &mut items, |x| x >> 1)?;
            swap(&mut items, &mut next);
        }
        reduce(on, items.view().map(u64::from), 0, op::plus)
    })
}
