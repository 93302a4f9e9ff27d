//! The job that keeps some items of two sorted inputs.

use super::merge::sides;
use super::*;
use crate::base::combinator::on_keys;
use crate::primitive::SetOperation;
use scramjet_kernels::kernel::SetRule;
use std::mem::MaybeUninit;

/// A set operation on multisets. Gives the length of the result.
#[track_caller]
pub fn set_operation<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    left: impl Readable<Item = T>,
    right: impl Readable<Item = T>,
    mut out: W,
    rule: impl SetRule,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    let ((sides, len), (output, extent)) = (sides(on, &left, &right, less)?, reachable(on, &out)?);
    if len == 0 {
        return Ok(0);
    }
    // SAFETY: the lengths are the ranges' own. The job writes all that it counts, if that many fit.
    unsafe {
        let kept = fits(on.run(SetOperation { sides, output, room: extent.room(), rule })?, extent)?;
        W::commit(&mut out, kept);
        Ok(kept)
    }
}

/// A set operation on keys that keeps only items of the left side, so that the right one needs no values.
#[track_caller]
pub fn set_operation_on_left<K: Plain, V: Plain, Rule: SetRule>(
    on: &impl Policy,
    left: impl Readable<Item = (K, V)>,
    right: impl Readable<Item = K>,
    out: impl Writable<Item = (K, V)>,
    rule: Rule,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<usize> {
    fn with_value<K, V>((key, value): (K, V)) -> (K, MaybeUninit<V>) {
        (key, MaybeUninit::new(value))
    }
    fn without_value<K, V>(key: K) -> (K, MaybeUninit<V>) {
        (key, MaybeUninit::uninit())
    }
    fn of_left<K, V>((key, value): (K, MaybeUninit<V>)) -> (K, V) {
        // SAFETY: the job writes only items of a side that the rule can keep, and those of the left have values.
        (key, unsafe { value.assume_init() })
    }
    const { assert!(!Rule::RIGHT_ONLY) }
    set_operation(on, left.map(with_value), right.map(without_value), out.map_write(of_left), rule, on_keys(less))
}
