//! Short ways to put items under a policy, and to check what a call does to them.

pub(crate) use crate::support::{Kind, kind, under_every_policy, unless_small};
use scramjet::prelude::*;
use std::fmt::Debug;

pub type Outcome = scramjet::Result<()>;
pub type Items<T> = Vector<T, Dynamic>;

pub fn up<T: Plain>(on: &Auto, items: &[T]) -> Items<T> {
    Vector::from_slice(on, items).unwrap()
}

/// What a call writes to an output of exactly `room` slots.
#[track_caller]
pub fn written<T: Plain>(on: &Auto, room: usize, call: impl FnOnce(scramjet::Spare<T, Dynamic>) -> Outcome) -> Vec<T> {
    let mut out = Vector::with_capacity(on, room).unwrap();
    call(out.spare()).unwrap();
    out.to_vec().unwrap()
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
