//! The first item of each run.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(uniques, unique_pairs);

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
