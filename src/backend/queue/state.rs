//! What a queue knows of its failures, and when it sends its launches.

use super::device::Device;
use super::helper::Helper;
use super::replay::Rounds;
use super::{Call, Failure};
use crate::base::Place;
use crate::driver::{Event, Pinned};
use crate::{Error, Result};
use core::ops::Range;

pub struct State {
    pub place: Place,
    /// The CPU has none.
    pub device: Option<Device>,
    poison: Option<Poison>,
    /// The failure before the last reset, for handles that have not had one.
    past_failure: Option<Error>,
    /// For each failure, the numbers of the calls that may not have run.
    lost: Vec<Range<u64>>,
    /// The loops that are being recorded.
    pub loops: Vec<Rounds>,
    /// Pinned memory that work since the last wait uses.
    pub pages: Vec<Pinned>,
    /// How many batches have been sent.
    pub batches: u64,
    pub helper_sleeps: bool,
    pub is_closed: bool,
}

struct Poison {
    error: Error,
    first_lost: u64,
    is_reported: bool,
}

impl State {
    pub fn new(place: Place, device: Option<Device>) -> Self {
        let (poison, past_failure, lost, loops, pages) = Default::default();
        Self {
            place,
            device,
            poison,
            past_failure,
            lost,
            loops,
            pages,
            batches: 0,
            helper_sleeps: true,
            is_closed: false,
        }
    }

    pub fn device(&mut self) -> &mut Device {
        self.device.as_mut().expect("only the queue of a device gets launches")
    }

    /// Poisons the queue, unless it is so already.
    pub fn fail(&mut self, Failure { cause, call: Call { location, number, .. } }: Failure) {
        let (file, line, column) = (location.file().into(), location.line(), location.column());
        let error = Error::Poisoned { file, line, column, cause: Box::new(cause) };
        self.poison.get_or_insert(Poison { error, first_lost: number, is_reported: false });
        self.lose_from(number);
    }

    /// Counts the calls from this number on as lost too, if the queue is poisoned.
    pub fn lose_from(&mut self, number: u64) {
        self.poison.iter_mut().for_each(|poison| poison.first_lost = poison.first_lost.min(number));
    }

    /// The failure that has poisoned the queue, if one has been found.
    pub fn report(&mut self) -> Result<()> {
        let Some(poison) = &mut self.poison else { return Ok(()) };
        poison.is_reported = true;
        Err(poison.error.clone())
    }

    /// The same, for a handle that was last reset when the queue had this place.
    #[inline]
    pub fn report_to(&mut self, place: Place) -> Result<()> {
        match &self.past_failure {
            _ if place == self.place => self.report(),
            Some(failure) if place != Place::LOST && place != Place::BUSY => Err(failure.clone()),
            _ => Err(Place::lost()),
        }
    }

    pub fn is_lost(&self, call: u64) -> bool {
        let later = self.lost.partition_point(|calls| calls.end <= call);
        self.lost.get(later).is_some_and(|calls| calls.contains(&call))
    }

    /// Sends the launches that are held back.
    pub fn flush(&mut self) {
        let Some(device) = &mut self.device else { return };
        self.batches += u64::from(!device.batch.is_empty());
        let sent = device.flush(self.place, |batch| self.loops.iter_mut().for_each(|rounds| rounds.keep(batch)));
        sent.unwrap_or_else(|failure| self.fail(failure));
    }

    /// Gives the engine `all` the memory that has been freed, or what is too much to keep.
    pub fn shed(&mut self, all: bool) {
        if all {
            self.spoil_loops();
        } else if self.loops.iter().any(Rounds::can_be_replayed) {
            return;
        }
        if self.device.as_ref().is_some_and(|device| all || device.cache.is_over_full()) {
            self.flush();
            // SAFETY: the batch has been sent, and no loop will send it again.
            unsafe { self.device().shed(all) };
        }
    }

    /// What `attempt` gives. If it runs out of memory, it gets another try when the cache has been emptied.
    pub fn with_room<T>(&mut self, mut attempt: impl FnMut(&mut Device) -> Result<T>) -> Result<T> {
        match attempt(self.device()) {
            Err(Error::OutOfMemory { .. }) => {
                self.shed(true);
                self.report().and_then(|()| attempt(self.device()))
            }
            outcome => outcome,
        }
    }

    /// Sends the batch if it is due, now that a job has been added.
    pub fn after_call(&mut self, helper: Option<&Helper>) -> Result<()> {
        let device = self.device();
        if device.engine.holds_borrows() {
            self.spoil_loops();
            self.flush();
        } else if device.engine.is_shared() || device.batch.should_end(device.last_job) {
            self.flush();
        } else if let Some(helper) = helper.filter(|_| self.helper_sleeps) {
            self.helper_sleeps = false;
            helper.wake();
        }
        self.shed(false);
        self.report()
    }

    /// Waits for all work.
    pub fn settle(&mut self) {
        self.flush();
        if let Some(Err(failure)) = self.device.as_mut().map(Device::wait) {
            self.fail(failure);
        }
        self.pages.clear();
    }

    /// Waits for all work, and reports a failure.
    pub fn wait(&mut self) -> Result<()> {
        self.refuse_in_round("wait or read")?;
        self.admit()?;
        self.settle();
        self.report()
    }

    pub fn admit(&self) -> Result<()> {
        self.device.as_ref().map_or(Ok(()), |device| device.engine.admit())
    }

    /// An event that follows all work so far. Where there are none, that work is done on return.
    pub fn mark(&mut self) -> Result<Option<Event>> {
        self.flush();
        let event = self.device.as_mut().map_or(Ok(None), |device| device.engine.mark())?;
        if event.is_none() {
            self.settle();
        }
        Ok(event)
    }

    /// Waits for all work. After a failure the queue moves to a new place, whose number this gives.
    pub fn reset(&mut self) -> Result<Option<u32>> {
        self.refuse_in_round("reset the queue")?;
        self.admit()?;
        self.settle();
        if self.poison.is_none() {
            return Ok(None);
        }
        let number = Place::new_queue_number()?;
        self.device.as_mut().map_or(Ok(()), Device::clear_words)?;
        let Poison { error, first_lost, .. } = self.poison.take().expect("it is poisoned");
        // The CPU reports a failure at once, so nothing has grown since.
        if self.device.is_some() {
            self.lost.push(first_lost..Call::later_number());
        }
        (self.place, self.past_failure) = (self.place.of_queue(number), Some(error));
        self.spoil_loops();
        Ok(Some(number))
    }

    /// Waits for all work, lets go of the device, and gives a failure that nothing has read.
    pub fn close(&mut self) -> Option<Error> {
        self.is_closed = true;
        if self.admit().is_err() {
            // The work cannot be waited for, so all that it uses must stay.
            core::mem::forget((self.device.take(), core::mem::take(&mut self.pages)));
        }
        self.settle();
        self.device = None;
        self.poison.take().filter(|poison| !poison.is_reported).map(|poison| poison.error)
    }
}
