//! One rank's view of the ranks, and the messages in which they agree on how a step has gone.

use crate::engine::Engine;
use crate::item::Wire;
use crate::{Error, Result};
use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;

/// The most ranks in a cluster. In some steps each rank learns a number for each pair of them.
pub const MOST_RANKS: usize = 1024;

/// The bytes of a message that go with its length. A longer one takes a second round.
const FIRST_BYTES: usize = 248;

/// One rank of a cluster. All ranks must call the same methods in the same order, but for `rank`, `size` and `traffic`.
///
/// A method that has a namesake in `scramjet` gives what that would for the parts of all ranks, joined in rank order.
/// Arguments that are not parts, such as closures, must be the same on all ranks. Policies need not be. A call has
/// ended when it returns, under any policy.
///
/// Dropping it waits until each other rank makes a call, which then fails with [`Left`](Error::Left), or drops its own.
pub struct Cluster {
    pub(crate) engine: RefCell<Box<dyn Engine>>,
    rank: usize,
    size: usize,
    traffic: Cell<Traffic>,
    /// What has made the engine unusable, on all ranks.
    end: OnceCell<Error>,
}

/// The bytes that one rank has sent to others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Those of items that have moved.
    pub item_bytes: u64,
    /// All others: single values, counts, samples, and the names of calls. One that goes to all ranks counts once.
    pub other_bytes: u64,
}

/// What a rank tells all others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State {
    /// The subject is its call and its step.
    Going,
    /// The subject is the cause.
    Failed,
    Left,
}

impl Cluster {
    pub(crate) fn new(engine: impl Engine + 'static) -> Self {
        let (rank, size) = (engine.rank(), engine.size());
        Self { engine: RefCell::new(Box::new(engine)), rank, size, traffic: Cell::default(), end: OnceCell::new() }
    }

    /// The number of this rank, from 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.size
    }

    /// What this rank has sent so far.
    pub fn traffic(&self) -> Traffic {
        self.traffic.get()
    }

    /// Each rank's payload, if all are going on with the same subject. Otherwise all ranks get the same error.
    pub(crate) fn meet(&self, state: State, subject: &str, payload: &[u8]) -> Result<Vec<Vec<u8>>> {
        if let Some(end) = self.end.get() {
            return Err(end.clone());
        }
        let mut message = Vec::new();
        (state as u8, subject.len()).write(&mut message);
        message.extend([subject.as_bytes(), payload].concat());
        let messages = self.noting_end(self.gather_bytes(&message))?;
        let told = Vec::from_iter(messages.iter().map(|message| {
            let mut rest = message.as_slice();
            let (state, len) = <(u8, usize)>::read(&mut rest);
            (state, String::from_utf8_lossy(&rest[..len]), &rest[len..])
        }));

        let first_in = |state: State| told.iter().position(|message| message.0 == state as u8);
        let subject_of = |rank: usize| told[rank].1.to_string();
        if let Some(rank) = first_in(State::Left) {
            self.noting_end(Err(Error::Left { rank, cause: subject_of(rank) }))
        } else if let Some(rank) = first_in(State::Failed) {
            Err(Error::Failed { rank, cause: subject_of(rank) })
        } else if let Some(rank) = told.iter().position(|message| message.1 != told[0].1) {
            Err(Error::Mismatch { rank, expected: subject_of(0), found: subject_of(rank) })
        } else {
            Ok(told.iter().map(|message| message.2.to_vec()).collect())
        }
    }

    /// Each rank's bytes, however many they are.
    fn gather_bytes(&self, own: &[u8]) -> Result<Vec<Vec<u8>>> {
        let padded = |bytes: &[u8], len| Vec::from_iter(bytes.iter().copied().chain(std::iter::repeat(0)).take(len));
        let gather = |bytes: Vec<u8>| {
            self.add_traffic(|traffic| &mut traffic.other_bytes, if self.size > 1 { bytes.len() } else { 0 });
            let all = self.engine.borrow_mut().all_gather(&bytes)?;
            Ok::<_, Error>(Vec::from_iter(all.chunks(bytes.len()).map(<[u8]>::to_vec)))
        };
        let firsts = gather([padded(own, FIRST_BYTES), own.len().to_ne_bytes().to_vec()].concat())?;
        let lens = Vec::from_iter(firsts.iter().map(|first| usize::read(&mut &first[FIRST_BYTES..])));
        let longest = lens.iter().copied().max().unwrap_or(0);
        let mut all = if longest > FIRST_BYTES { gather(padded(own, longest))? } else { firsts };
        all.iter_mut().zip(lens).for_each(|(bytes, len)| bytes.truncate(len));
        Ok(all)
    }

    pub(crate) fn add_traffic(&self, kind: fn(&mut Traffic) -> &mut u64, bytes: usize) {
        let mut traffic = self.traffic.get();
        *kind(&mut traffic) += bytes as u64;
        self.traffic.set(traffic);
    }

    /// The same outcome. If it ends the cluster, later calls give it too.
    pub(crate) fn noting_end<T>(&self, outcome: Result<T>) -> Result<T> {
        if let Err(end @ (Error::Left { .. } | Error::Engine { .. })) = &outcome {
            self.end.get_or_init(|| end.clone());
        }
        outcome
    }

    pub(crate) fn leave(&self, cause: &str) {
        _ = self.meet(State::Left, cause, &[]);
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.leave(if std::thread::panicking() { "it panicked" } else { "it makes no more calls" });
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster").field("rank", &self.rank).field("size", &self.size).finish_non_exhaustive()
    }
}
