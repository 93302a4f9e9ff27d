//! Random chains of lazy steps.

use crate::support::*;
use itertools::Itertools;
use scramjet::prelude::*;

under_every_policy!(fused_with_positions, fused_without, in_any_order, reads_columns_late, is_balanced);

/// A chain's steps are in its type, so this one has them all. Its numbers are random, and often make a step do nothing.
fn fused_with_positions(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, y) = (case.words(), ids(0, case.up_to(2 * case.len)));
        let (skip, step, take) = (case.up_to(3).pow(3), 1 + case.up_to(4) / 3, case.len + 9 - case.up_to(9));
        let (x_up, y_up) = (up(on, &x), up(on, &y));
        let front = on.iter(&x_up).map(scramble).skip(skip).rev().step_by(step).chain(&y_up).take(take);
        let got = front.zip(on.iter(&y_up).rev()).enumerate().tuple_windows::<(_, _, _)>();
        let front = x.iter().copied().map(scramble).skip(skip).rev().step_by(step).chain(y.iter().copied()).take(take);
        let want = front.zip(y.iter().copied().rev()).enumerate().tuple_windows().collect_vec();
        same(&got.to_vec()?, &want);
        assert_eq!(got.count()?, want.len());
        Ok(())
    })
}

fn fused_without(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, [a, b, most]) = (case.keys(), [(); 3].map(|()| 1 + case.up_to(3) as u32));
        let (passes, some) = (move |x: u32| scramble(x).is_multiple_of(a), move |x: u32| (x % 4 < b).then_some(x / 3));
        let (span, pair) = (move |x: u32| x / 2..x / 2 + x % (most + 1), |x: u32| [x, x ^ 2]);
        let x_up = up(on, &x);
        let got = on.iter(&x_up).filter(passes).flat_map(span).filter_map(some).dedup().flat_map(pair).flat_map(some);
        let want = x.iter().copied().filter(|&x| passes(x)).flat_map(span).filter_map(some).dedup();
        let want = want.flat_map(pair).flat_map(some).collect_vec();
        same(&got.to_vec()?, &want);
        assert_eq!(got.map(u64::from).sum()?, want.into_iter().map(u64::from).sum());
        Ok(())
    })
}

/// Steps in a random order, with the items stored between them.
fn in_any_order(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut want = case.keys();
        let (mut got, mut next) = (up(on, &want), up(on, &[7]));
        for _ in 0..4 {
            let (items, model, n) = (on.iter(&got), want.iter().copied(), case.up_to(3));
            let (outcome, wanted) = match case.up_to(6) {
                0 => (items.filter(is_odd).collect_into(&mut next), model.filter(|&x| is_odd(x)).collect_vec()),
                1 => (items.map(half).dedup().collect_into(&mut next), model.map(half).dedup().collect()),
                2 => (items.flat_map(|x| 0..x % 3).collect_into(&mut next), model.flat_map(|x| 0..x % 3).collect()),
                3 => (items.flat_map(|x| [x; 3]).collect_into(&mut next), model.flat_map(|x| [x; 3]).collect()),
                4 => (items.rev().skip(n).collect_into(&mut next), model.rev().skip(n).collect()),
                5 => (items.step_by(n + 1).collect_into(&mut next), model.step_by(n + 1).collect()),
                _ => {
                    let mixed = |(a, b): (u32, u32)| a ^ scramble(b);
                    (
                        items.tuple_windows().map(mixed).collect_into(&mut next),
                        model.tuple_windows().map(mixed).collect(),
                    )
                }
            };
            outcome?;
            same(&next.to_vec()?, &wanted);
            (want, got, next) = (wanted, next, got);
        }
        assert_eq!(on.iter(&got).flat_map(|_| [0u8; 0]).to_vec()?, []);
        Ok(())
    })
}

/// A filter on one of several columns, at offsets where loads are wide and where they are not.
fn reads_columns_late(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (flags, words, bytes) = (case.flags(), case.words(), case.items(|rng| rng.u8(1..)));
        let bytes = mapped(&bytes, |byte| std::num::NonZero::new(byte).unwrap());
        let (columns, skip) = ((up(on, &odd_where(&flags)), up(on, &words), up(on, &bytes)), case.up_to(1));
        let got = on.iter(zip((&columns.0, &columns.1, &columns.2))).skip(skip).filter(|(flag, _, _)| is_odd(flag));
        let got = got.map(|(_, word, byte)| u64::from(word) * u64::from(byte.get()));
        let rows = itertools::izip!(flags, words, bytes).skip(skip).filter(|row| row.0);
        let want = rows.map(|(_, word, byte)| u64::from(word) * u64::from(byte.get())).collect_vec();
        same(&got.to_vec()?, &want);
        assert_eq!((got.sum()?, got.max()?), (want.iter().sum(), want.iter().copied().max()));
        Ok(())
    })
}

/// Slices of a view, of which one holds nearly all items, and most none.
fn is_balanced(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (targets, long) = (case.words(), case.up_to(case.len));
        let mut offsets = case.items(|rng| [0, rng.usize(..4)][usize::from(rng.u8(..) < 9)]);
        offsets.iter_mut().skip(long).for_each(|offset| *offset += case.len);
        let offsets = sorted_on(&mapped(&offsets, |offset| offset.min(case.len)), |offset| offset);
        let (offsets_up, targets_up) = (up(on, &offsets), up(on, &targets));
        let view = targets_up.view();
        let got = on.iter(&offsets_up).tuple_windows().flat_map(move |(start, end)| view.slice(start..end));
        let want =
            offsets.iter().tuple_windows().flat_map(|(&start, &end)| &targets[start..end]).copied().collect_vec();
        same(&got.to_vec()?, &want);
        assert_eq!(got.reduce(|_, later| later)?, want.last().copied());
        Ok(())
    })
}
