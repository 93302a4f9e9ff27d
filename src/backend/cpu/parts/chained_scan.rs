//! One pass over chunks, each of which needs something from the one before: the CPU's decoupled look-back.
//!
//! A worker takes the next chunk and *prepares* it in a buffer that stays in cache. When the chunk before has been
//! *linked*, it links its own, which takes over the running count. Then it *finishes* the chunk, by writing it out.
//!
//! No worker waits long to link. The chunk before may belong to a thread that has lost its core, or to a closure that
//! called rayon and lies further down this very stack. So the worker *parks* its chunk and returns. Whoever links the
//! chunk before links this one too, and adds a new worker to finish it.

use super::*;
use crate::base::portions::scratch_limit;
use crate::base::threads::{TaskGroup, Tickets};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

const BUFFER_BYTES: usize = 32 << 10;
/// Inputs from this size on have buffers twice as large. Links run one after the other, and each waits for cache lines
/// from another core: with 16 threads they would take longer than the work does.
const LONG_BYTES: usize = 32 << 20;
/// With fewer chunks than this for each worker, waking it costs more than it saves.
const CHUNKS_PER_WORKER: usize = 4;
/// How often a worker polls for what it needs from others, before it leaves its chunk for later.
pub const SPINS: usize = 4096;
/// With up to this many workers, no two wait on the same cache line.
const CARRIES: usize = 32;

/// How a job is cut into chunks. But for [`with_grain`](Self::with_grain), the cuts depend on the length and the size
/// of an item alone.
#[derive(Clone, Copy)]
pub struct Chunking {
    len: usize,
    /// Items in every chunk but the last.
    pub chunk_len: usize,
    pub chunks: usize,
    workers: usize,
}

/// One chunk on its way through the stages.
#[derive(Clone)]
pub struct Chunk {
    pub number: usize,
    pub indices: Range<usize>,
    /// Where the chunk's buffer starts, among all [`Chunking::buffered`] items. It has room for one more than the
    /// chunk.
    pub buffer: usize,
    /// What `prepare` returned for this chunk, once it has.
    pub count: usize,
    /// The sum of the counts of all earlier chunks, from `link` on.
    pub before: usize,
}

/// What is done to each chunk.
pub struct Stages<'a> {
    /// Runs at any time.
    pub prepare: &'a (dyn Fn(&Chunk) -> usize + Sync),
    /// Runs after this chunk's `prepare` and the previous chunk's `link`.
    pub link: &'a (dyn Fn(&Chunk) + Sync),
    /// Runs after this chunk's `link`.
    pub finish: &'a (dyn Fn(&Chunk) + Sync),
    /// Does `finish` for one chunk and `prepare` for a later one in the same buffer, so that stores and loads overlap.
    /// Neither is the first chunk or the last.
    pub exchange: Option<Exchange<'a>>,
}

pub type Exchange<'a> = &'a (dyn Fn(&Chunk, &Chunk) -> usize + Sync);

impl Chunk {
    /// The sum of the counts up to this chunk's.
    fn after(&self) -> usize {
        self.before + self.count
    }

    /// Where the first `count` items of the chunk's buffer are.
    #[inline]
    pub fn buffered(&self, count: usize) -> Range<usize> {
        self.buffer..self.buffer + count
    }

    /// How many of the chunk's counted items go to indices below `room`.
    #[inline]
    pub fn fitting(&self, room: usize) -> usize {
        self.count.min(room.saturating_sub(self.before))
    }
}

impl Chunking {
    pub fn new(cores: Cores, len: usize, item_bytes: usize) -> Self {
        let chunking = Self::with_most_workers(len, item_bytes);
        Self { workers: cores.only_if(chunking.workers > 1).threads().min(chunking.workers), ..chunking }
    }

    /// Chunks of `grain` costly items, for all threads. The buffers take no more room than before.
    pub fn with_grain(self, cores: Cores, grain: usize) -> Self {
        let (chunk_len, workers) = (grain.min(self.buffered() / cores.threads()).max(2) - 1, cores.threads());
        let finer = Self { len: self.len, chunk_len, chunks: self.len.div_ceil(chunk_len), workers };
        Self { workers: workers.min(self.buffered() / (chunk_len + 1)), ..finer }
    }

    /// The most that [`buffered`](Self::buffered) can be for up to `len` items.
    pub fn most_buffered(len: usize, item_bytes: usize) -> usize {
        let longest_short = len.min((LONG_BYTES - 1) / item_bytes.max(1));
        let buffered = |len| Self::with_most_workers(len, item_bytes).buffered();
        buffered(len).max(buffered(longest_short))
    }

    fn with_most_workers(len: usize, item_bytes: usize) -> Self {
        let item_bytes = item_bytes.max(1);
        let buffer_bytes = BUFFER_BYTES << u32::from(len.saturating_mul(item_bytes) >= LONG_BYTES);
        let chunk_len = (buffer_bytes / item_bytes).min(len).max(1);
        let chunks = len.div_ceil(chunk_len);
        let spare_bytes = scratch_limit(len.saturating_mul(item_bytes)) - 2 * BUFFER_BYTES;
        let affordable = spare_bytes / ((chunk_len + 1) * item_bytes);
        let chunking = Self { len, chunk_len, chunks, workers: 1 };
        Self { workers: affordable.clamp(1, chunking.useful_workers()), ..chunking }
    }

    /// The most workers that are worth waking, whatever their buffers take.
    pub fn useful_workers(&self) -> usize {
        (self.chunks / CHUNKS_PER_WORKER).max(1)
    }

    /// Items in all buffers together.
    pub fn buffered(&self) -> usize {
        self.workers * (self.chunk_len + 1)
    }

    /// Takes every chunk through the stages, and gives the sum of their counts.
    pub fn run(self, stages: Stages) -> usize {
        if self.workers == 1 {
            let last = (0..self.chunks).fold(None, |linked: Option<Chunk>, number| {
                let before = linked.as_ref().map_or(0, Chunk::after);
                let chunk = Chunk { before, ..self.prepare(&stages, number, 0, linked) };
                (stages.link)(&chunk);
                Some(chunk)
            });
            return last.inspect(stages.finish).map_or(0, |chunk| chunk.after());
        }
        let tickets = Tickets::new(self.chunks);
        let (carries, parked, unfinished) = Default::default();
        let scan = &ChainedScan { chunking: self, stages, tickets, carries, parked, unfinished };
        TaskGroup::run(self.workers, StealScope::Own, &|tasks, worker| {
            if worker < self.workers {
                return scan.work(tasks, worker * (self.chunk_len + 1), None);
            }
            let chunk = lock(&scan.unfinished).pop().expect("a worker is added for each unfinished chunk");
            scan.work(tasks, chunk.buffer, Some(chunk));
        });
        scan.carry(self.chunks).before.load(Relaxed)
    }

    /// Prepares a chunk in a buffer, and finishes the `linked` one that the buffer holds.
    fn prepare(&self, stages: &Stages, number: usize, buffer: usize, linked: Option<Chunk>) -> Chunk {
        let chunk = Chunk { number, indices: piece(0..self.len, self.chunk_len, number), buffer, count: 0, before: 0 };
        let count = match (stages.exchange, linked) {
            (Some(exchange), Some(linked)) if linked.number > 0 && number + 1 < self.chunks => {
                exchange(&linked, &chunk)
            }
            (_, linked) => {
                linked.inspect(stages.finish);
                (stages.prepare)(&chunk)
            }
        };
        Chunk { count, ..chunk }
    }
}

/// A value with cache lines of its own, so that a write to it slows no thread that reads its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub struct CachePadded<T>(pub T);

/// What a chunk passes to the next: the number of that chunk, and the sum of the counts before it.
#[derive(Default)]
struct Carry {
    turn: AtomicUsize,
    before: AtomicUsize,
}

type Chunks = CachePadded<Mutex<Vec<Chunk>>>;

fn lock(chunks: &Chunks) -> MutexGuard<'_, Vec<Chunk>> {
    chunks.0.lock().unwrap_or_else(PoisonError::into_inner)
}

struct ChainedScan<'a> {
    chunking: Chunking,
    stages: Stages<'a>,
    tickets: Tickets,
    /// Chunks use these in turn. If all waiting workers polled one, each write to it would wait for them all.
    carries: [CachePadded<Carry>; CARRIES],
    parked: Chunks,
    /// Chunks that were parked and are now linked. Each waits for a new worker.
    unfinished: Chunks,
}

impl ChainedScan<'_> {
    /// Takes chunks through one buffer, after finishing the `linked` one that it holds.
    fn work(&self, tasks: &TaskGroup, buffer: usize, mut linked: Option<Chunk>) {
        let closer = self.tickets.close_on_drop();
        loop {
            // A later chunk waits for whoever holds a ticket, so none is taken before it can be worked on.
            linked.take_if(|_| self.stages.exchange.is_none()).inspect(self.stages.finish);
            let Some(number) = self.tickets.take() else {
                return linked.iter().for_each(self.stages.finish);
            };
            let Some(chunk) = self.wait_or_park(self.chunking.prepare(&self.stages, number, buffer, linked)) else {
                return core::mem::forget(closer);
            };
            linked = Some(self.link(chunk));
            for next in (number + 1..).map_while(|next| self.unpark(next)) {
                let next = self.link(next);
                lock(&self.unfinished).push(next);
                tasks.add_task();
            }
        }
    }

    /// Gives the chunk back if its turn comes soon.
    fn wait_or_park(&self, chunk: Chunk) -> Option<Chunk> {
        let is_due = || self.carry(chunk.number).turn.load(Acquire) == chunk.number;
        for _ in 0..SPINS {
            if is_due() {
                return Some(chunk);
            }
            core::hint::spin_loop();
        }
        // The turn is passed before the list is searched, so under the lock either side sees the other.
        let mut parked = lock(&self.parked);
        if is_due() {
            return Some(chunk);
        }
        parked.push(chunk);
        None
    }

    fn link(&self, chunk: Chunk) -> Chunk {
        let chunk = Chunk { before: self.carry(chunk.number).before.load(Relaxed), ..chunk };
        (self.stages.link)(&chunk);
        let next = self.carry(chunk.number + 1);
        next.before.store(chunk.after(), Relaxed);
        next.turn.store(chunk.number + 1, Release);
        chunk
    }

    fn carry(&self, number: usize) -> &Carry {
        &self.carries[number % CARRIES].0
    }

    fn unpark(&self, number: usize) -> Option<Chunk> {
        let mut parked = lock(&self.parked);
        parked.iter().position(|chunk| chunk.number == number).map(|k| parked.swap_remove(k))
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
                needed = needed.max(Chunking::with_most_workers(len, item_bytes).buffered());
                assert_eq!(Chunking::most_buffered(len, item_bytes), needed, "{len} items of {item_bytes} bytes");
            }
        }
    }
}
