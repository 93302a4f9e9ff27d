//! The rounds of a loop, which run as any calls do, and whose launches are kept so that the device can repeat them.
//!
//! No launch is kept that has not also run, so all that the host has seen of those rounds is true. A replay is sound if
//! the memory that they used is still the queue's, and holds the same kind of thing. So a round must free all that it
//! allocates and nothing else, the cache keeps that memory meanwhile, and any visit of another thread spoils the
//! record.

use super::cache::Cache;
use super::state::State;
use super::{Batch, Call, Failure, Handle, Launch, Queue, STOP_MARK};
use crate::{Error, Result};
use core::ptr::NonNull;
use scramjet_kernels::kernel::signal::Signal;
use scramjet_kernels::range::Address;
use std::collections::BTreeSet;
use std::thread::{self, ThreadId};

/// The rounds are written out until they have this many launches. Those after the last round are wasted.
const FIRST_BODY: usize = 24;
/// A loop that outlasts that gets this many times as much, since each turn of a device's loop costs five launches.
const LATER_BODIES: usize = 4;
const LONGEST_BODY: usize = 256;

pub struct Rounds {
    thread: ThreadId,
    /// It is `None` once the record is spoilt.
    launches: Option<Batch>,
    first_call: u64,
    is_in_body: bool,
    allocated: BTreeSet<usize>,
    has_freed_other: bool,
}

impl Rounds {
    pub fn spoil(&mut self) {
        self.launches = None;
    }

    pub fn can_be_replayed(&self) -> bool {
        self.launches.is_some()
    }

    pub fn keep(&mut self, batch: &Batch) {
        self.launches = self.launches.take().filter(|kept| kept.len() + batch.len() <= LONGEST_BODY);
        self.launches.iter_mut().for_each(|kept| kept.extend(batch, |launch| Launch { heeds_stop: true, ..launch }));
    }

    fn is_running(&self) -> bool {
        self.is_in_body && self.thread == thread::current().id()
    }

    pub fn note_allocation(&mut self, first: NonNull<u8>) {
        if self.is_running() {
            self.allocated.insert(first.addr().get());
        }
    }

    pub fn note_free(&mut self, first: NonNull<u8>) {
        self.has_freed_other |= !self.allocated.remove(&first.addr().get()) && self.is_running();
    }
}

impl State {
    #[inline]
    pub fn note_visit(&mut self) {
        self.loops.iter_mut().filter(|rounds| rounds.thread != thread::current().id()).for_each(Rounds::spoil);
    }

    #[inline]
    pub fn refuse_in_round(&self, action: &str) -> Result<()> {
        if self.loops.iter().any(Rounds::is_running) {
            Err(cannot_repeat(&format!("it cannot {action}")))
        } else {
            Ok(())
        }
    }

    /// Keeps all loops that are being recorded from being replayed.
    pub fn spoil_loops(&mut self) {
        self.loops.iter_mut().for_each(Rounds::spoil);
    }

    fn own_rounds(&mut self) -> &mut Rounds {
        self.loops.iter_mut().find(|rounds| rounds.thread == thread::current().id()).expect("this thread is recording")
    }
}

impl Queue {
    /// Keeps the loops that are being recorded from being replayed, since memory changes hands out of their sight.
    pub fn spoil_loops(&self) {
        self.enter().spoil_loops();
    }
}

fn cannot_repeat(reason: &str) -> Error {
    Error::invalid_argument(format!("a body that is repeated or recorded runs again without the host, so {reason}"))
}

/// The record that this thread is keeping.
pub struct Recorded<'a>(&'a Handle, core::marker::PhantomData<*const ()>);

impl<'a> Recorded<'a> {
    /// Waits for the rounds so far, and takes their launches and their scratch out of the queue.
    pub fn keep(self) -> Result<Kept> {
        let mut state = self.0.enter()?;
        state.wait()?;
        let spoilt = "the calls could not be recorded: they launch more than 256 kernels, use a `WithScratch`, or \
                      another thread has used the queue meanwhile";
        let rounds = state.own_rounds().launches.take().ok_or_else(|| Error::invalid_argument(spoilt))?;
        let (mut launches, device) = (Batch::default(), state.device());
        launches.extend(&rounds, |launch| Launch { call: Call { number: Call::KEPT, ..launch.call }, ..launch });
        device.engine.keep(&launches)?;
        (device.has_kept, device.may_stop) = (true, true);
        Ok(Kept { handle: self.0.clone(), launches, scratch: core::mem::take(&mut device.cache) })
    }

    pub fn begin(handle: &'a Handle) -> Result<Self> {
        let mut state = handle.enter()?;
        state.refuse_in_round("hold another loop")?;
        state.flush();
        let (thread, first_call, allocated) = (thread::current().id(), Call::later_number(), BTreeSet::new());
        let launches = state.device.as_ref().map(|_| Batch::default());
        state.loops.push(Rounds { thread, launches, first_call, is_in_body: false, allocated, has_freed_other: false });
        Ok(Self(handle, core::marker::PhantomData))
    }

    /// The queue's stop word, and what stops it. The CPU has none.
    pub fn stop_word(&self) -> Option<(Address<u32>, u32)> {
        self.0.queue.enter().device.as_ref().map(|device| (Address::new(device.stop_word()), STOP_MARK))
    }

    /// Runs a round, and refuses one that could not be replayed.
    pub fn round(&self, body: impl FnOnce() -> Result<()>) -> Result<()> {
        self.0.queue.enter().own_rounds().is_in_body = true;
        let outcome = body();
        let mut state = self.0.queue.enter();
        let rounds = state.own_rounds();
        rounds.is_in_body = false;
        outcome?;
        if rounds.has_freed_other || !rounds.allocated.is_empty() {
            return Err(cannot_repeat(
                "it must drop all vectors that it makes, and no others: write into those of the state, and swap them",
            ));
        }
        Ok(())
    }

    /// Runs the rounds so far over and over, until one sets the stop word and `has_ended`, and waits for that. Gives
    /// `false` if they cannot be replayed, and then runs nothing.
    ///
    /// # Safety
    /// There has been a wait since the last round. Whatever the rounds borrowed is still borrowed, and each vector
    /// among that has the memory and the length that it had before them. The words are the queue's, and are live. A
    /// round may stop the queue only once `is_replaying` is set, and only with its last launch.
    pub unsafe fn replay(&self, is_replaying: Address<u32>, has_ended: Address<u32>) -> Result<bool> {
        let mut state = self.0.enter()?;
        let Rounds { launches, first_call, .. } = state.own_rounds();
        let (Some(rounds), first_call) = (launches.take().filter(|kept| !kept.is_empty()), *first_call) else {
            return Ok(false);
        };
        let mut body = Batch::default();
        while body.len() < FIRST_BODY {
            body.extend(&rounds, |launch| launch);
        }
        // SAFETY: the caller's promise, and what this module says of a replay. The lock is held to its end.
        let outcome = unsafe { run_until_stopped(&mut state, &body, is_replaying, has_ended) };
        outcome.unwrap_or_else(|failure| state.fail(failure));
        state.settle();
        // A vector that a round makes longer may now be half written.
        state.lose_from(first_call);
        state.report().map(|()| true)
    }
}

/// # Safety
/// As for [`Recorded::replay`].
unsafe fn run_until_stopped(
    state: &mut State,
    body: &Batch,
    is_replaying: Address<u32>,
    has_ended: Address<u32>,
) -> Result<(), Failure> {
    let (place, device) = (state.place, state.device());
    let (call, stop_word) = (device.begin_job(), device.stop_word());
    let failure = |cause| Failure { cause, call };
    // SAFETY: the caller's promise. A job has been added before, so the queue's own kernels are loaded.
    unsafe {
        device.signal(Signal::Set(is_replaying, 1), call, false);
        device.flush(place, |_| ())?;
        let mut longer = body.clone();
        while longer.len() < LATER_BODIES * FIRST_BODY {
            longer.extend(body, |launch| launch);
        }
        let (mut next, mut stop) = (body, 0u32);
        loop {
            device.engine.submit(next, stop_word, place).map_err(failure)?;
            device.wait()?;
            device.engine.download((&raw mut stop).cast(), stop_word.cast(), size_of::<u32>()).map_err(failure)?;
            if stop != 0 || device.engine.repeat(&longer, stop_word, place).map_err(failure)? {
                break;
            }
            next = &longer;
        }
        device.signal(Signal::ClearIf(has_ended, Address::new(stop_word)), call, false);
    }
    Ok(())
}

impl Drop for Recorded<'_> {
    fn drop(&mut self) {
        let mut state = self.0.queue.enter();
        state.loops.retain(|rounds| rounds.thread != thread::current().id());
        state.shed(false);
    }
}

/// Launches that the program may send again itself.
pub struct Kept {
    handle: Handle,
    launches: Batch,
    scratch: Cache,
}

// SAFETY: its pointers are to device memory that it owns.
unsafe impl Send for Kept {}
// SAFETY: as for `Send`, and a shared borrow only reads the launches.
unsafe impl Sync for Kept {}

impl Kept {
    /// # Safety
    /// The conditions of the launches hold whenever they run.
    pub unsafe fn launch(&self) -> Result<()> {
        let mut state = self.handle.enter()?;
        state.refuse_in_round("launch a recording")?;
        state.flush();
        state.report()?;
        let (place, device) = (state.place, state.device());
        // SAFETY: the caller's promise, and the engine has kept them.
        unsafe { device.engine.launch_kept(&self.launches, device.stop_word(), place) }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        let mut state = self.handle.queue.enter();
        self.scratch.shed(true).into_iter().for_each(|(first, block)| state.device().cache.put(first, block));
    }
}
