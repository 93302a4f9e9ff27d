//! A fold of what a closure gives while it changes some data in place.

use super::shortened::{Count, fold_into};
use super::*;
use crate::range::sealed::{RawParts, impl_range};
use crate::zip;
use scramjet_kernels::range as raw;

/// Reading it writes the data, so it goes only to a fold, which evaluates each item once.
struct Updating<R, D, F> {
    input: R,
    data: D,
    f: F,
}

/// Calls `f` with each item and the slot of `data` at its index, and folds what that gives as [`fold`] does.
#[track_caller]
pub fn update<T: Plain, D: Readable + Writable, U: Plain>(
    on: &impl Policy,
    (input, data): (impl Readable<Item = T>, D),
    f: impl Fn(T, &mut D::Item) -> U + Plain,
    start: (U, usize),
    op: impl Fn(U, U) -> U + Plain,
) -> Result<U> {
    fold(on, Updating { input, data, f }, start, adding(op), op)
}

/// The same, into the first slot of `out`.
#[track_caller]
pub fn update_into<T: Plain, D: Readable + Writable, U: Plain>(
    on: &impl Policy,
    (input, data): (impl Readable<Item = T>, D),
    f: impl Fn(T, &mut D::Item) -> U + Plain,
    start: (U, usize),
    op: impl Fn(U, U) -> U + Plain,
    out: impl Writable<Item = U>,
) -> Result<()> {
    fold_into(on, (Updating { input, data, f }, Count::None), start, (adding(op), op), out)
}

fn adding<U: Plain>(op: impl Fn(U, U) -> U + Plain) -> impl Fn(&mut U, U) + Plain {
    move |so_far, term| *so_far = op(*so_far, term)
}

// SAFETY: the extent lies within both ranges, and the data is borrowed uniquely.
impl_range! {
    unsafe impl[R: Readable, D: Readable + Writable, U: Plain, F: Fn(R::Item, &mut D::Item) -> U + Plain] Updating<R, D, F> {
        type Item = U;
        type Raw = raw::Updating<R::Raw, D::Raw, F>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (raw::Zip((input, data)), extent) = ToRaw::raw_parts(&zip((&range.input, &range.data)), access)?;
            Ok((raw::Updating { input, data, f: range.f }, extent))
        }
    }
    impl Readable {}
}
