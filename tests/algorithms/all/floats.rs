//! The order of floats, and the bits of their sums.

use crate::support::*;
use scramjet::prelude::*;
use std::cmp::Ordering;

under_every_policy!(one_order_everywhere, equality_is_partial, sums_repeat);

/// NumPy's order: the zeros tie, and every NaN is last.
fn order(a: &f32, b: &f32) -> Ordering {
    a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
}

fn sorted(items: &[f32]) -> Vec<f32> {
    let mut items = items.to_vec();
    items.sort_by(order);
    items
}

#[track_caller]
fn same_bits(got: &[f32], want: &[f32]) {
    same(&mapped(got, f32::to_bits), &mapped(want, f32::to_bits));
}

#[expect(clippy::redundant_closure, reason = "the operator itself would get a radix sort")]
fn one_order_everywhere(on: &Auto) -> Outcome {
    assert_eq!(argsort(on, &up(on, &[2.0, -f32::NAN, 1.0, f32::NAN, f32::NEG_INFINITY]))?.to_vec()?, [4, 2, 0, 1, 3]);
    assert_eq!(argsort(on, &up(on, &[0.0f32, -0.0, 0.0, -1.0]))?.to_vec()?, [3, 0, 1, 2]);

    let odd = [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e-45, -1e-45];
    for_all(on, |case| {
        let x = case.items(|rng| odd.get(rng.usize(..16)).copied().unwrap_or_else(|| f32::from_bits(rng.u32(..))));
        let ([mut by_radix, mut by_merge, mut by_bits], want) = ([(); 3].map(|()| up(on, &x)), sorted(&x));
        let first_greatest = x.iter().position(|x| order(x, want.last().unwrap()).is_eq());
        assert_eq!(max_element(on, &by_radix)?.map(|(i, _)| i), first_greatest);
        sort(on, &mut by_radix)?;
        sort_by(on, &mut by_merge, |a, b| op::less(a, b))?;
        sort_by(on, &mut by_bits, op::less)?;
        same_bits(&by_bits.to_vec()?, &want);
        same_bits(&by_radix.to_vec()?, &want);
        same_bits(&by_merge.to_vec()?, &want);
        assert!(is_sorted(on, &by_radix)?);

        let (a, b) = x.split_at(case.up_to(case.len));
        let (left, right) = (up(on, &sorted(a)), up(on, &sorted(b)));
        same_bits(&written(on, x.len(), |out| merge(on, &left, &right, out)), &want);
        assert_eq!(set_difference(on, &by_radix, &right, discard())?, a.len());
        Ok(())
    })
}

fn equality_is_partial(on: &Auto) -> Outcome {
    let keys = up(on, &[0.0, -0.0, f32::NAN, f32::NAN, 1.0]);
    selects(on, &[0, 2, 3, 4], |out| unique_by_key_copy(on, &keys, counting(0), discard(), out));
    assert_eq!(mismatch(on, keys.slice(1..), &up(on, &[0.0, f32::NAN]))?, Some(1));
    Ok(())
}

fn sums_repeat(on: &Auto) -> Outcome {
    let (len, runs) = if kind(on) == Kind::Gpu { unless_small((1_000_000, 100), (100_000, 2)) } else { (100_000, 3) };
    let terms = up(on, &Vec::from_iter([1e8f32, 1.0, -1e8, 1.0, 0.3].into_iter().cycle().take(len)));
    let sums = |run| {
        // Each simulator has a seed of its own, and so another order of blocks.
        let on = &if kind(on) == Kind::Sim { Auto::of(&Sim::with_seed(run)) } else { on.clone() };
        let mut sums = written(on, len, |out| inclusive_scan(on, &terms, out, op::plus));
        sums.push(reduce(on, &terms, 0.0, op::plus).unwrap());
        let offsets = up(on, &[0, len / 3, len]);
        sums.extend(written(on, 2, |out| segmented_reduce(on, &terms, &offsets, out, 0.0, op::plus)));
        sums
    };
    let first = sums(0);
    (1..runs).for_each(|run| same_bits(&sums(run), &first));
    Ok(())
}
