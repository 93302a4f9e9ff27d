//! One pass over chunks, each of which needs something from the one before: the CPU's decoupled look-back.
//!
//! A worker takes the next chunk, prepares it in a buffer that stays in cache, links it when its turn comes, and
//! finishes it. No worker waits long for its turn. The chunk before may belong to a thread that has lost its core, or to
//! a closure that called rayon and lies further down this very stack. So the worker parks its chunk and returns, and
//! whoever links the chunk before links this one too, and adds a new worker to finish it.

use super::threads::{Batch, Reach, Tickets};
use super::{Cores, piece};
use core::ops::Range;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

const BUFFER_BYTES: usize = 32 << 10;
/// Inputs from this size on have buffers twice as large. Links run one after the other, and each waits for cache lines
/// from another core: with 16 threads they would take longer than the work does.
const LONG_BYTES: usize = 32 << 20;
/// What all buffers together may take, beyond a hundredth of the input.
const FREE_BYTES: usize = 960 << 10;
/// With fewer chunks than this for each worker, waking it costs more than it saves.
const CHUNKS_PER_WORKER: usize = 4;
/// How often a worker looks for what it needs from others, before it leaves its chunk for later.
pub(super) const PATIENCE: usize = 4096;
/// With up to this many workers, no two wait on the same cache line.
const BATONS: usize = 32;

/// How a job is cut into chunks. The cuts depend on the length and the size of an item alone.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    len: usize,
    /// Items in every chunk but the last.
    pub chunk_len: usize,
    pub chunks: usize,
    workers: usize,
}

/// One chunk on its way through the stages.
#[derive(Clone)]
pub(super) struct Leg {
    pub chunk: usize,
    pub indices: Range<usize>,
    /// Where the chunk's buffer starts, among all [`Plan::buffered`] items. It has room for one more than the chunk.
    pub buffer: usize,
    /// What `prepare` returned for this chunk, once it has.
    pub count: usize,
    /// The sum of the counts of all earlier chunks, from `link` on.
    pub before: usize,
}

/// What is done to each chunk.
pub(super) struct Stages<'a> {
    /// Runs at any time.
    pub prepare: &'a (dyn Fn(&Leg) -> usize + Sync),
    /// Runs after this chunk's `prepare` and the previous chunk's `link`.
    pub link: &'a (dyn Fn(&Leg) + Sync),
    /// Runs after this chunk's `link`.
    pub finish: &'a (dyn Fn(&Leg) + Sync),
    /// Does `finish` for one chunk and `prepare` for a later one in the same buffer, so that stores and loads overlap.
    /// Neither is the first chunk or the last.
    pub exchange: Option<Exchange<'a>>,
}

pub(super) type Exchange<'a> = &'a (dyn Fn(&Leg, &Leg) -> usize + Sync);

impl Leg {
    /// The sum of the counts up to this chunk's.
    fn after(&self) -> usize {
        self.before + self.count
    }

    /// Where the first `count` items of the chunk's buffer are.
    #[inline]
    pub(super) fn buffered(&self, count: usize) -> Range<usize> {
        self.buffer..self.buffer + count
    }

    /// How many of the chunk's counted items go to indices below `room`.
    #[inline]
    pub(super) fn fitting(&self, room: usize) -> usize {
        self.count.min(room.saturating_sub(self.before))
    }
}

impl Plan {
    pub(super) fn new(cores: Cores, len: usize, item_bytes: usize) -> Self {
        let plan = Self::with_most_workers(len, item_bytes);
        Self { workers: cores.only_if(plan.workers > 1).threads().min(plan.workers), ..plan }
    }

    /// The most that [`buffered`](Self::buffered) can be for up to `len` items.
    pub(super) fn most_buffered(len: usize, item_bytes: usize) -> usize {
        let longest_short = len.min((LONG_BYTES - 1) / item_bytes.max(1));
        let buffered = |len| Self::with_most_workers(len, item_bytes).buffered();
        buffered(len).max(buffered(longest_short))
    }

    fn with_most_workers(len: usize, item_bytes: usize) -> Self {
        let item_bytes = item_bytes.max(1);
        let buffer_bytes = BUFFER_BYTES << u32::from(len.saturating_mul(item_bytes) >= LONG_BYTES);
        let chunk_len = (buffer_bytes / item_bytes).min(len).max(1);
        let chunks = len.div_ceil(chunk_len);
        let affordable = (FREE_BYTES + len.saturating_mul(item_bytes) / 100) / ((chunk_len + 1) * item_bytes);
        let plan = Self { len, chunk_len, chunks, workers: 1 };
        Self { workers: affordable.clamp(1, plan.useful_workers()), ..plan }
    }

    /// The most workers that are worth waking, whatever their buffers take.
    pub(super) fn useful_workers(&self) -> usize {
        (self.chunks / CHUNKS_PER_WORKER).max(1)
    }

    /// Items in all buffers together.
    pub(super) fn buffered(&self) -> usize {
        self.workers * (self.chunk_len + 1)
    }

    /// Takes every chunk through the stages, and gives the sum of their counts.
    pub(super) fn run(self, stages: Stages) -> usize {
        if self.workers == 1 {
            let last = (0..self.chunks).fold(None, |linked: Option<Leg>, chunk| {
                let before = linked.as_ref().map_or(0, Leg::after);
                let leg = Leg { before, ..self.prepare(&stages, chunk, 0, linked) };
                (stages.link)(&leg);
                Some(leg)
            });
            return last.inspect(stages.finish).map_or(0, |leg| leg.after());
        }
        let tickets = Tickets::new(self.chunks);
        let (batons, parked, unfinished) = Default::default();
        let relay = &Relay { plan: self, stages, tickets, batons, parked, unfinished };
        Batch::run(self.workers, Reach::Own, &|batch, worker| {
            if worker < self.workers {
                return relay.work(batch, worker * (self.chunk_len + 1), None);
            }
            let leg = lock(&relay.unfinished).pop().expect("a worker is added for each unfinished chunk");
            relay.work(batch, leg.buffer, Some(leg));
        });
        relay.baton(self.chunks).before.load(Relaxed)
    }

    /// Prepares a chunk in a buffer, and finishes the `linked` one that the buffer holds.
    fn prepare(&self, stages: &Stages, chunk: usize, buffer: usize, linked: Option<Leg>) -> Leg {
        let leg = Leg { chunk, indices: piece(0..self.len, self.chunk_len, chunk), buffer, count: 0, before: 0 };
        let count = match (stages.exchange, linked) {
            (Some(exchange), Some(linked)) if linked.chunk > 0 && chunk + 1 < self.chunks => exchange(&linked, &leg),
            (_, linked) => {
                linked.inspect(stages.finish);
                (stages.prepare)(&leg)
            }
        };
        Leg { count, ..leg }
    }
}

/// A value with cache lines of its own, so that a write to it slows no thread that reads its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Apart<T>(pub T);

/// A chunk whose turn it is or was, and the sum of the counts before it.
#[derive(Default)]
struct Baton {
    turn: AtomicUsize,
    before: AtomicUsize,
}

type Legs = Apart<Mutex<Vec<Leg>>>;

fn lock(legs: &Legs) -> MutexGuard<'_, Vec<Leg>> {
    legs.0.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Relay<'a> {
    plan: Plan,
    stages: Stages<'a>,
    tickets: Tickets,
    /// Chunks use these in turn. If all waiting workers polled one, each write to it would wait for them all.
    batons: [Apart<Baton>; BATONS],
    parked: Legs,
    /// Chunks that were parked and are now linked. Each waits for a new worker.
    unfinished: Legs,
}

impl Relay<'_> {
    /// Takes chunks through one buffer, after finishing the `linked` one that it holds.
    fn work(&self, batch: &Batch, buffer: usize, mut linked: Option<Leg>) {
        let closer = self.tickets.close_on_drop();
        loop {
            // A later chunk waits for whoever holds a ticket, so none is taken before it can be worked on.
            linked.take_if(|_| self.stages.exchange.is_none()).inspect(self.stages.finish);
            let Some(chunk) = self.tickets.take() else {
                return linked.iter().for_each(self.stages.finish);
            };
            let Some(leg) = self.wait_or_park(self.plan.prepare(&self.stages, chunk, buffer, linked)) else {
                return core::mem::forget(closer);
            };
            linked = Some(self.link(leg));
            for next in (chunk + 1..).map_while(|next| self.unpark(next)) {
                let next = self.link(next);
                lock(&self.unfinished).push(next);
                batch.add_task();
            }
        }
    }

    /// Gives the leg back if its turn comes soon.
    fn wait_or_park(&self, leg: Leg) -> Option<Leg> {
        let is_due = || self.baton(leg.chunk).turn.load(Acquire) == leg.chunk;
        for _ in 0..PATIENCE {
            if is_due() {
                return Some(leg);
            }
            core::hint::spin_loop();
        }
        // The turn is passed before the list is searched, so under the lock either side sees the other.
        let mut parked = lock(&self.parked);
        if is_due() {
            return Some(leg);
        }
        parked.push(leg);
        None
    }

    fn link(&self, leg: Leg) -> Leg {
        let leg = Leg { before: self.baton(leg.chunk).before.load(Relaxed), ..leg };
        (self.stages.link)(&leg);
        let next = self.baton(leg.chunk + 1);
        next.before.store(leg.after(), Relaxed);
        next.turn.store(leg.chunk + 1, Release);
        leg
    }

    fn baton(&self, chunk: usize) -> &Baton {
        &self.batons[chunk % BATONS].0
    }

    fn unpark(&self, chunk: usize) -> Option<Leg> {
        let mut parked = lock(&self.parked);
        parked.iter().position(|leg| leg.chunk == chunk).map(|k| parked.swap_remove(k))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_for_a_length_are_enough_for_every_shorter_one() {
        for item_bytes in [1, 4, 24, 5000, 40_000, 1 << 20] {
            let long = LONG_BYTES.div_ceil(item_bytes);
            let mut needed = 0;
            for len in [1, long / 2, long - 1, long, long + 1, long + long / 8, 2 * long] {
                needed = needed.max(Plan::with_most_workers(len, item_bytes).buffered());
                assert_eq!(Plan::most_buffered(len, item_bytes), needed, "{len} items of {item_bytes} bytes");
            }
        }
    }
}
