//! The new values that no old value matches, with their keys.

use crate::base::portions::portions;
use crate::{Input, Ordered, Plain, Policy, Range, Result, Space, Vector, View, checked, op, zip};
use crate::{collect, copy, copy_where, set_difference_by_key, sort, sort_by_key};

/// Up to this many bytes of old values are sorted all at once.
const FEW_BYTES: usize = 16 << 10;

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
#[scramjet_macros::algorithm]
pub fn filter_unkept<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    old_values: impl Input<P::Space, Item = V>,
    new_values: impl Input<P::Space, Item = V>,
) -> Result<Pairs<K, V, P>> {
    let on = &on.for_inner_jobs();
    sifted(on, sorted_pairs(on, keys, new_values)?, old_values, |(keys, new), old, (out_keys, out_values)| {
        set_difference_by_key(on, new, old, keys, out_values.spare(), out_keys.spare())
    })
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
#[scramjet_macros::algorithm]
pub fn anti_join<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    keys: impl Input<P::Space, Item = K>,
    old_values: impl Input<P::Space, Item = V>,
    new_values: impl Input<P::Space, Item = V>,
) -> Result<Pairs<K, V, P>> {
    let on = &on.for_inner_jobs();
    sifted(on, sorted_pairs(on, keys, new_values)?, old_values, |(keys, new), old, (out_keys, out_values)| {
        copy_where(on, zip((keys, new)), new.view().map(absent_from(old)), zip((out_keys.spare(), out_values.spare())))
    })
}

fn absent_from<V: Ordered, S: Space>(sorted: View<V, S>) -> impl Fn(V) -> bool + Plain {
    move |value| {
        let first_not_less = sorted[..].partition_point(|&other| op::less(other, value));
        sorted[..].get(first_not_less).is_none_or(|&other| op::less(value, other))
    }
}

/// What is left of the pairs, if `sift` writes those that some sorted old values leave.
#[track_caller]
fn sifted<P: Policy, K: Plain, V: Ordered>(
    on: &P,
    mut pairs: Pairs<K, V, P>,
    old_values: impl Input<P::Space, Item = V>,
    sift: impl Fn(&Pairs<K, V, P>, View<V, P::Space>, &mut Pairs<K, V, P>) -> Result<usize>,
) -> Result<Pairs<K, V, P>> {
    let (old, len) = (old_values.into_range(), pairs.1.len());
    let old_len = checked::reachable_len(on, &old)?;
    // A sort of a copy takes two. Where that would be most of the memory, half is sorted at a time.
    let outweighs = old_len.saturating_mul(size_of::<V>()) > (len * (size_of::<K>() + size_of::<V>())).max(FEW_BYTES);
    for part in portions(old_len, if outweighs { old_len.div_ceil(2) } else { usize::MAX }) {
        let mut sorted = collect(on, old.skip(part.start).take(part.len()))?;
        sort(on, &mut sorted)?;
        let mut left = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
        sift(&pairs, sorted.view(), &mut left)?;
        pairs = left;
    }
    Ok(pairs)
}

/// Copies of both columns, sorted by value.
#[track_caller]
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
