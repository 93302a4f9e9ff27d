//! One call, as a row of steps at which all ranks meet.
//!
//! A rank that fails goes to the next meeting with its cause, wherever the others are. So they all leave the call at
//! the same meeting, with the same error. The last meeting is for failures after the last step.

use crate::cluster::State;
use crate::error::catching;
use crate::item::Wire;
use crate::{Cluster, Error, Item, Result, internal};
use scramjet::{Plain, Policy};
use std::any::type_name;
use std::ops::Range;

pub struct Call<'a> {
    pub cluster: &'a Cluster,
    pub rank: usize,
    pub size: usize,
    name: &'a str,
}

/// The name of a call on items of type `T`, which tells it from those that do not match.
pub fn named<T>(algorithm: impl std::fmt::Display) -> String {
    format!("{algorithm} of {} ({} bytes)", type_name::<T>(), size_of::<T>())
}

impl Cluster {
    /// Runs the body of a call, and waits for the policy. A [`Local`](Error::Local) error or a panic is told to all
    /// ranks.
    pub(crate) fn call<T>(&self, on: &impl Policy, name: &str, body: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let call = Call { cluster: self, rank: self.rank(), size: self.size(), name };
        let finished = || body(&call).and_then(|result| Ok(internal::finish(on).map(|()| result)?));
        match catching(finished) {
            Ok(result) => call.meet("its end", &[]).map(|_| result),
            Err(Error::Local(cause)) => {
                Err(self.meet(State::Failed, &cause.to_string(), &[]).expect_err("one has failed"))
            }
            Err(known_to_all) => Err(known_to_all),
        }
    }
}

impl Call<'_> {
    /// Returns once all ranks have come this far without a failure, with the payload of each.
    pub fn meet(&self, step: &str, payload: &[u8]) -> Result<Vec<Vec<u8>>> {
        self.cluster.meet(State::Going, &format!("{}, at {step}", self.name), payload)
    }

    /// A few items of each rank.
    pub fn gather<T: Item<M>, M>(&self, own: impl IntoIterator<Item = T>) -> Result<Vec<Vec<T>>> {
        let (own, mut bytes) = (Vec::from_iter(own), Vec::new());
        own.len().write(&mut bytes);
        own.iter().for_each(|item| item.write(&mut bytes));
        let items = |mut bytes: &[u8]| (0..usize::read(&mut bytes)).map(|_| T::read(&mut bytes)).collect();
        Ok(self.meet("a gather", &bytes)?.iter().map(|bytes| items(bytes)).collect())
    }

    /// One item of each rank.
    pub fn gather_one<T: Item<M>, M>(&self, own: T) -> Result<Vec<T>> {
        Ok(self.gather([own])?.concat())
    }

    /// The positions that each rank has, if so many items are dealt out evenly and in order.
    pub fn shares(&self, len: usize) -> Vec<Range<usize>> {
        end_to_end((0..self.size).map(|rank| len / self.size + usize::from(rank < len % self.size)))
    }
}

/// Ranges of these lengths, each starting where the one before ends.
pub fn end_to_end(lens: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    lens.into_iter().scan(0, |end, len| Some(std::mem::replace(end, *end + len)..*end)).collect()
}

/// The fold of a few values from left to right. The policy makes it, since `op` may read its memory.
pub fn fold_in_order<T: Plain>(on: &impl Policy, values: &[T], op: impl Fn(T, T) -> T + Plain) -> Result<Option<T>> {
    if values.len() < 2 {
        return Ok(values.first().copied());
    }
    let values = scramjet::Vector::from_slice(on, values)?;
    let values = values.view();
    let fold = move |_| values[1..].iter().copied().fold(values[0], op);
    Ok(scramjet::to_vec(on, scramjet::tabulated(1, fold))?.pop())
}
