//! Short ways to put items under a policy, and to check what a call does to them.

use scramjet::prelude::*;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Outcome = scramjet::Result<()>;
pub type Items<T> = Vector<T, Dynamic>;

pub fn up<T: Plain>(on: &Auto, items: &[T]) -> Items<T> {
    Vector::from_slice(on, items).unwrap()
}

/// What a call writes to an output of exactly `room` slots, or its error.
pub fn try_written<P: Policy, T: Plain>(
    on: &P,
    room: usize,
    call: impl FnOnce(scramjet::Spare<T, P::Space>) -> Outcome,
) -> scramjet::Result<Vec<T>> {
    let mut out = Vector::with_capacity(on, room)?;
    call(out.spare())?;
    out.to_vec()
}

/// As [`try_written`], for a call that must succeed.
#[track_caller]
pub fn written<T: Plain>(on: &Auto, room: usize, call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> Outcome) -> Vec<T> {
    try_written(on, room, call).unwrap()
}

/// That a call writes `want` to an output of exactly that length.
#[track_caller]
pub fn writes<T: Plain + PartialEq + Debug>(
    on: &Auto,
    want: &[T],
    call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> Outcome,
) {
    same(&written(on, want.len(), call), want);
}

/// As [`writes`], for a call that gives the count.
#[track_caller]
pub fn selects<T: Plain + PartialEq + Debug>(
    on: &Auto,
    want: &[T],
    call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> scramjet::Result<usize>,
) {
    writes(on, want, |out| call(out).map(|count| assert_eq!(count, want.len())));
}

/// That a call turns `data` into `want`.
#[track_caller]
pub fn turns<T: Plain + PartialEq + Debug>(
    on: &Auto,
    data: &[T],
    want: &[T],
    call: impl FnOnce(&mut Items<T>) -> Outcome,
) {
    let mut data = up(on, data);
    call(&mut data).unwrap();
    same(&data.to_vec().unwrap(), want);
}

/// That a call moves `want` to the front of `data`, and gives its length.
#[track_caller]
pub fn keeps<T: Plain + PartialEq + Debug>(
    on: &Auto,
    data: &[T],
    want: &[T],
    call: impl FnOnce(&mut Items<T>) -> scramjet::Result<usize>,
) {
    turns(on, data, want, |data| call(data).map(|count| data.truncate(count)));
}

/// `assert_eq!` that shows only the first difference.
#[track_caller]
pub fn same<T: PartialEq + Debug>(got: &[T], want: &[T]) {
    if let Some(i) = got.iter().zip(want).position(|(got, want)| got != want) {
        panic!("item {i} of {} is {:?}, not {:?}", want.len(), got[i], want[i]);
    }
    assert_eq!(got.len(), want.len(), "the lengths differ");
}

/// What `call` says when it panics, as it must.
#[track_caller]
pub fn panic_message<T>(call: impl FnOnce() -> T) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(call)) else { panic!("the call did not panic") };
    let literal = payload.downcast_ref::<&str>().map(|said| said.to_string());
    literal.unwrap_or_else(|| *payload.downcast().unwrap())
}
