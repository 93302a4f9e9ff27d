//! Merges, against a stable sort of both sides.

use crate::support::*;
use scramjet::prelude::*;
use std::cmp::Reverse;

under_every_policy!(keys, other_orders, pairs);

fn merged<T: Copy, K: Ord>(left: &[T], right: &[T], key: impl Fn(T) -> K) -> Vec<T> {
    let mut all = [left, right].concat();
    all.sort_by_key(|&item| key(item));
    all
}

fn keys(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (a, b) = case.sides();
        writes(on, &merged(&a, &b, |x| x), |out| merge(on, &up(on, &a), &up(on, &b), out));
        Ok(())
    })
}

fn other_orders(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (a, b) = case.sides();
        writes(on, &merged(&a, &b, half), |out| merge_on(on, &up(on, &a), &up(on, &b), out, half));
        let (a, b) = (reversed(&a), reversed(&b));
        writes(on, &merged(&a, &b, Reverse), |out| merge_by(on, &up(on, &a), &up(on, &b), out, op::greater));
        Ok(())
    })
}

fn pairs(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (a, b) = case.sides();
        let (a_ids, b_ids) = (ids(0, a.len()), ids(1 << 30, b.len()));
        let (want_keys, want): (Vec<u32>, Vec<u32>) =
            merged(&paired(&a, &a_ids), &paired(&b, &b_ids), |pair| pair.0).into_iter().unzip();
        let (a_ids, b_ids, mut keys) = (up(on, &a_ids), up(on, &b_ids), Vector::with_capacity(on, case.len + 1)?);
        writes(on, &want, |out| merge_by_key(on, &up(on, &a), &up(on, &b), &a_ids, &b_ids, keys.spare(), out));
        same(&keys.to_vec()?, &want_keys);

        let (a, b) = (up(on, &mapped(&a, |x| !x)), up(on, &mapped(&b, |x| !x)));
        writes(on, &want, |out| merge_by_key_by(on, &a, &b, &a_ids, &b_ids, discard(), out, op::greater));
        Ok(())
    })
}
