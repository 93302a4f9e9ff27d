//! The jobs that compare items.

use super::{Flow, bounded, collect, fits, for_each, reachable};
use crate::backend::Primitive;
use crate::base::combinator::on_keys;
use crate::primitive::{Merge, MergeSort, RadixSort, SetOperation};
use crate::range::extent::RangeError;
use crate::range::sealed::{Readable, ToRaw, Writable};
use crate::{Plain, Policy, Result};
use scramjet_kernels::kernel::{SetRule, Sides};
use scramjet_kernels::order::KeyOf;
use std::mem::MaybeUninit;

/// A stable sort by the digits of a key.
pub fn radix_sort<D: Readable + Writable>(on: &impl Policy, data: D, key: impl KeyOf<D::Item>) -> Result<()> {
    if const { D::VERBATIM } {
        return sort(on, data, |len, data| RadixSort { len, data, key });
    }
    let steps = &on.for_steps();
    let mut items = collect(steps, &data)?;
    sort(steps, items.view_mut(), |len, data| RadixSort { len, data, key })?;
    for_each(on, Flow::new(&items, data))
}

/// A stable sort by a comparator.
pub fn merge_sort<D: Readable + Writable>(
    on: &impl Policy,
    data: D,
    less: impl Fn(D::Item, D::Item) -> bool + Plain,
) -> Result<()> {
    if const { D::VERBATIM } {
        return sort(on, data, |len, data| MergeSort { len, data, less });
    }
    let steps = &on.for_steps();
    let mut items = collect(steps, &data)?;
    sort(steps, items.view_mut(), |len, data| MergeSort { len, data, less })?;
    for_each(on, Flow::new(&items, data))
}

/// Runs the sort that `job` makes of a length and a raw range.
fn sort<D: Readable + Writable, J: Primitive<Output = ()>>(
    on: &impl Policy,
    data: D,
    job: impl FnOnce(usize, D::Raw) -> J,
) -> Result<()> {
    let (raw, len) = bounded(on, &data)?;
    // SAFETY: `len` indices are live and borrowed uniquely, and each gives back what is written to it.
    if len > 1 { unsafe { on.run(job(len, raw)) } } else { Ok(()) }
}

type RawSides<A, B, F> = Sides<<A as ToRaw>::Raw, <B as ToRaw>::Raw, F>;

/// Two inputs and the sum of their lengths.
fn sides<A: Readable, B: Readable, F>(
    on: &impl Policy,
    left: &A,
    right: &B,
    less: F,
) -> Result<(RawSides<A, B, F>, usize)> {
    let ((left, left_len), (right, right_len)) = (bounded(on, left)?, bounded(on, right)?);
    Ok((Sides { left, left_len, right, right_len, less }, left_len.checked_add(right_len).ok_or(RangeError::TooLong)?))
}

/// A stable merge.
pub fn merge<T: Plain, W: Writable<Item = T>>(
    on: &impl Policy,
    left: impl Readable<Item = T>,
    right: impl Readable<Item = T>,
    mut out: W,
    less: impl Fn(T, T) -> bool + Plain,
) -> Result<()> {
    let ((sides, len), (output, extent)) = (sides(on, &left, &right, less)?, reachable(on, &out)?);
    if fits(len, extent)? > 0 {
        // SAFETY: the lengths are the inputs' own, and their sum is live in the output. The job writes all of it.
        unsafe {
            on.run(Merge { sides, output })?;
            W::commit(&mut out, len);
        }
    }
    Ok(())
}

/// A set operation on multisets. Gives the length of the result.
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
