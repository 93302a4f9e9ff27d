//! Folds, with an operator that does not commute.

use crate::support::*;
use scramjet::prelude::*;
use scramjet_kernels::thread::intrinsics::thread;
use std::array::from_fn;

under_every_policy!(folds_in_order, folds_wide_items_in_order, folds_lookups_in_order);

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

/// 72 bytes are made of each 8 that are read, so each lane folds long runs.
fn folds_wide_items_in_order(on: &Auto) -> Outcome {
    type Maps = [Affine; 9];
    let spread = |(m, c): Affine| -> Maps { from_fn(|k| (m, c ^ k as u32)) };
    let compose_each = |a: Maps, b: Maps| from_fn(|k| compose(a[k], b[k]));
    for_all(on, |case| {
        let (maps, skipped, init) = (case.items(affine), case.up_to(1).min(case.len), spread((3, 4)));
        let want = maps[skipped..].iter().copied().map(spread).fold(init, compose_each);
        assert_eq!(reduce(on, up(on, &maps).slice(skipped..).map(spread), init, compose_each)?, want);
        Ok(())
    })
}

fn folds_lookups_in_order(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let maps = case.items(affine);
        let (want, maps) = (maps.iter().copied().fold((3, 4), compose), up(on, &maps));
        let maps = maps.view();
        assert_eq!(reduce(on, tabulated(case.len, move |i| maps[i]), (3, 4), compose)?, want);
        Ok(())
    })
}

#[test]
fn adjacent_lanes_look_up_adjacent_items() -> Outcome {
    let on = &Sim::new();
    let indices = collect(on, 0..5000u32)?;
    let indices = indices.view();
    let strays = tabulated(indices.len(), move |i| u32::from(indices[i] % 32 != thread() % 32));
    assert_eq!(reduce(on, strays, 0, op::plus)?, 0);
    Ok(())
}

#[test]
fn a_lane_folds_a_long_run_of_wide_items() -> Outcome {
    let on = &Sim::new();
    // The first and the last thread of a stretch of items, and how often the thread changes in it.
    let stretches = (0..8192u32).into_range().map(|_| (thread(), thread(), 0u32, [0u64; 8]));
    let join = |a: (u32, u32, u32, _), b: (u32, u32, u32, _)| (a.0, b.1, a.2 + b.2 + u32::from(a.1 != b.0), a.3);
    assert_eq!(reduce(on, stretches, (0, 0, 0, [0; 8]), join)?.2, 8192 / 16 - 1);
    Ok(())
}
