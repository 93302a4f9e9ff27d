//! Selections and partitions.

use crate::case::{for_all, for_all_and_long};
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;

under_every_policy!(
    copies_some,
    removes,
    removes_into_a_copy,
    partitions,
    partitions_into_copies,
    uniques,
    unique_pairs
);

fn copies_some(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        selects(on, &filtered(&x, is_odd), |out| copy_if(on, &up(on, &x), out, is_odd));
        selects(on, &filtered(&x, is_odd), |out| copy_where(on, &up(on, &x), &up(on, &flags), out));
        Ok(())
    })
}

fn removes(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (flags, keys) = (case.flags(), case.keys());
        let x = odd_where(&flags);
        let evens = filtered(&x, |x| !is_odd(x));
        keeps(on, &x, &evens, |data| remove_if(on, data, is_odd));
        keeps(on, &x, &evens, |data| remove_where(on, data, &up(on, &flags)));
        keeps(on, &keys, &filtered(&keys, |key| key != 1), |data| remove(on, data, 1));
        Ok(())
    })
}

fn removes_into_a_copy(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (flags, keys) = (case.flags(), case.keys());
        let x = odd_where(&flags);
        let evens = filtered(&x, |x| !is_odd(x));
        selects(on, &evens, |out| remove_copy_if(on, &up(on, &x), out, is_odd));
        selects(on, &evens, |out| remove_copy_where(on, &up(on, &x), &up(on, &flags), out));
        selects(on, &filtered(&keys, |key| key != 1), |out| remove_copy(on, &up(on, &keys), out, 1));
        Ok(())
    })
}

fn partitions(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        let (odds, evens): (Vec<u32>, Vec<u32>) = x.iter().partition(|&&x| is_odd(x));
        let (want, counted) = ([&odds[..], &evens].concat(), |count| assert_eq!(count, odds.len()));
        turns(on, &x, &want, |data| partition(on, data, is_odd).map(counted));
        turns(on, &x, &want, |data| partition_where(on, data, &up(on, &flags)).map(counted));
        Ok(())
    })
}

fn partitions_into_copies(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        let (odds, evens): (Vec<u32>, Vec<u32>) = x.iter().partition(|&&x| is_odd(x));
        let (xs, counted) = (up(on, &x), |counts| assert_eq!(counts, (odds.len(), evens.len())));
        writes(on, &odds, |yes| {
            writes(on, &evens, |no| partition_copy(on, &xs, yes, no, is_odd).map(counted));
            Ok(())
        });
        writes(on, &odds, |yes| {
            writes(on, &evens, |no| partition_copy_where(on, &xs, &up(on, &flags), yes, no).map(counted));
            Ok(())
        });
        Ok(())
    })
}

fn firsts<T: Copy>(keys: &[u32], values: &[T], eq: fn(u32, u32) -> bool) -> (Vec<u32>, Vec<T>) {
    paired(keys, values).chunk_by(|a, b| eq(a.0, b.0)).map(|run| run[0]).unzip()
}

fn uniques(on: &Auto) -> Outcome {
    for_all(on, |case| {
        // The distinct items at the front stay where they are, which is a path of its own in place.
        let mut x = mapped(&ids(10, case.up_to(1) * case.len / 2), |i| 2 * i);
        x.extend(&case.runs()[x.len()..]);
        let (want, _) = firsts(&x, &x, op::equal);
        keeps(on, &x, &want, |data| unique(on, data));
        selects(on, &want, |out| unique_copy(on, &up(on, &x), out));
        let (want, _) = firsts(&x, &x, follows);
        keeps(on, &x, &want, |data| unique_by(on, data, follows));
        selects(on, &want, |out| unique_copy_by(on, &up(on, &x), out, follows));
        Ok(())
    })
}

fn unique_pairs(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (k, v) = (case.runs(), case.items(|rng| rng.u64(..)));
        for custom in [false, true] {
            let (want_keys, want) = firsts(&k, &v, if custom { follows } else { op::equal });
            let (mut keys, mut out_keys) = (up(on, &k), Vector::with_capacity(on, case.len)?);
            selects(on, &want, |out| match custom {
                false => unique_by_key_copy(on, &keys, &up(on, &v), out_keys.spare(), out),
                true => unique_by_key_copy_by(on, &keys, &up(on, &v), out_keys.spare(), out, follows),
            });
            same(&out_keys.to_vec()?, &want_keys);
            keeps(on, &v, &want, |values| match custom {
                false => unique_by_key(on, &mut keys, values),
                true => unique_by_key_by(on, &mut keys, values, follows),
            });
            same(&to_vec(on, keys.slice(..want.len()))?, &want_keys);
        }
        Ok(())
    })
}
