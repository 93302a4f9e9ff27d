//! The new values that no old value matches, with their keys.

use crate::{Input, Ordered, Plain, Policy, Range, Result, Vector, op, zip};
use crate::{collect, copy, copy_where, set_difference_by_key, sort, sort_by_key};

/// Keys, and the values that go with them.
type Pairs<K, V, P> = (Vector<K, <P as Policy>::Space>, Vector<V, <P as Policy>::Space>);

/// The keys and values of `new_values` that are left when each of `old_values` has cancelled one equal value.
///
/// `keys` goes with `new_values`, and is never compared. A value that is there `m` times, and `n` times in
/// `old_values`, keeps its last `m - n` copies. To drop every copy, use [`anti_join`].
///
/// The result is sorted by value, and equal values keep their order. Values match if they are equal in the default
/// order, so a NaN matches a NaN. The inputs may be in any order, and are not changed.
///
/// ```
/// use scramjet::prelude::*;
///
/// let (keys, values) = filter_unkept(&Seq, 10..14, &[5], &[5, 2, 5, 5])?;
/// assert_eq!((keys.to_vec()?, values.to_vec()?), (vec![11, 12, 13], vec![2, 5, 5]));
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn filter_unkept<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    old_values: impl Input<P::Space, Item = V>,
    new_values: impl Input<P::Space, Item = V>,
) -> Result<Pairs<K, V, P>> {
    let ((keys, new), old) = (sorted_pairs(on, keys, new_values)?, sorted(on, old_values)?);
    let (mut out_keys, mut out_values) = (Vector::with_capacity(on, new.len())?, Vector::with_capacity(on, new.len())?);
    set_difference_by_key(on, &new, &old, &keys, out_values.spare(), out_keys.spare())?;
    Ok((out_keys, out_values))
}

/// The keys and values of `new_values` that are not in `old_values` at all. All else is as in [`filter_unkept`].
///
/// ```
/// use scramjet::prelude::*;
///
/// let (keys, values) = anti_join(&Seq, 10..14, &[5], &[5, 2, 5, 5])?;
/// assert_eq!((keys.to_vec()?, values.to_vec()?), (vec![11], vec![2]));
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn anti_join<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    old_values: impl Input<P::Space, Item = V>,
    new_values: impl Input<P::Space, Item = V>,
) -> Result<Pairs<K, V, P>> {
    let ((keys, new), old) = (sorted_pairs(on, keys, new_values)?, sorted(on, old_values)?);
    let old = old.view();
    let is_absent = move |value| {
        let first_not_less = old[..].partition_point(|&other| op::less(other, value));
        old[..].get(first_not_less).is_none_or(|&other| op::less(value, other))
    };
    let (mut out_keys, mut out_values) = (Vector::with_capacity(on, new.len())?, Vector::with_capacity(on, new.len())?);
    copy_where(on, zip((&keys, &new)), new.view().map(is_absent), zip((out_keys.spare(), out_values.spare())))?;
    Ok((out_keys, out_values))
}

fn sorted<P: Policy, V: Ordered>(on: &P, values: impl Input<P::Space, Item = V>) -> Result<Vector<V, P::Space>> {
    let mut values = collect(on, values)?;
    sort(on, &mut values)?;
    Ok(values)
}

/// Copies of both columns, sorted by value.
fn sorted_pairs<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    values: impl Input<P::Space, Item = V>,
) -> Result<Pairs<K, V, P>> {
    let pairs = zip((keys, values));
    let len = pairs.try_len()?;
    let (mut keys, mut values) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
    copy(on, pairs, zip((keys.spare(), values.spare())))?;
    sort_by_key(on, &mut values, &mut keys)?;
    Ok((keys, values))
}
