//! Scan into memory: each chunk is scanned where it belongs, and corrected once the fold before it is known.
//!
//! No worker waits for another. Each folds the totals of all chunks for itself, as far as they are known, and corrects
//! its own chunks as it passes them. So a thread that is slow, or has lost its core, delays only the corrections. The
//! chunks and the grouping are those of the [chained scan](super::chained_scan), and so are the bits of a float.

use super::chained_scan::{Chunking, SPINS};
use super::*;
use crate::base::threads::Tickets;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Chunks of larger items are too short for each worker to fold all totals.
pub const LARGEST_ITEM: usize = 32;

/// The state of a chunk that has no total yet. From then until it is [`DONE`], its state is the number of its worker.
const PENDING: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// The total and the state of each chunk.
type ChunkStates<A> = Zip<(Memory<A>, Memory<u32>)>;

pub fn scratch_bytes<A: Plain>(chunking: Chunking) -> usize {
    bytes_for::<ChunkStates<A>>(chunking.chunks)
}

/// What is done to the chunks.
#[derive(Clone, Copy)]
pub struct Phases<'a, A> {
    pub len: usize,
    pub init: Option<A>,
    pub op: &'a (dyn Fn(A, A) -> A + Sync),
    /// Runs once for each chunk, and gives its total.
    pub scan_alone: &'a (dyn Fn(Range<usize>) -> A + Sync),
    /// Runs once after that, with the fold before the chunk, if there is one.
    pub correct: &'a (dyn Fn(Range<usize>, A) + Sync),
}

impl<A: Plain> Phases<'_, A> {
    pub fn run(self, chunking: Chunking, scratch: &mut CpuScratch) -> Result<()> {
        let Zip((totals, states)): ChunkStates<A> = scratch.columns(chunking.chunks)?;
        // SAFETY: there is a state for each chunk, and from here on they are only used atomically.
        let states = unsafe {
            (0..chunking.chunks).for_each(|chunk| states.put(chunk, PENDING));
            core::slice::from_raw_parts(states.0.at(0).cast::<AtomicU32>(), chunking.chunks)
        };
        let indices = move |chunk| piece(0..self.len, chunking.chunk_len, chunk);
        let (tickets, workers) = (&Tickets::new(chunking.chunks), threads::count().min(chunking.useful_workers()));
        // Scans one more chunk, if there is one, and gives it. Then folds `prefix` on from chunk `next`.
        let work = move |worker: usize, next: &mut usize, prefix: &mut Option<A>| {
            let taken = tickets.take().inspect(|&chunk| {
                // SAFETY: the total is this worker's until it stores the state.
                unsafe { totals.put(chunk, (self.scan_alone)(indices(chunk))) };
                states[chunk].store(worker as u32, Release);
            });
            while let Some(state) = states.get(*next).map(|state| state.load(Acquire)).filter(|&state| state != PENDING)
            {
                if state == worker as u32 {
                    prefix.inspect(|&prefix| (self.correct)(indices(*next), prefix));
                    states[*next].store(DONE, Release);
                }
                if *next + 1 < chunking.chunks {
                    // SAFETY: the state shows that the total is written.
                    let total = unsafe { totals.get(*next) };
                    *prefix = Some(prefix.map_or(total, |prefix| (self.op)(prefix, total)));
                }
                *next += 1;
            }
            taken
        };
        // A second round corrects what the first left, when workers gave up waiting for the last totals.
        while states.iter().any(|state| state.load(Relaxed) != DONE) {
            threads::run(workers, &|worker| {
                let _closer = tickets.close_on_drop();
                let (mut next, mut prefix, mut end, mut spins) = (0, self.init, 0, SPINS);
                loop {
                    match work(worker, &mut next, &mut prefix) {
                        Some(chunk) => end = chunk + 1,
                        None if next >= end || spins == 0 => return,
                        None => {
                            spins -= 1;
                            core::hint::spin_loop();
                        }
                    }
                }
            });
        }
        Ok(())
    }
}
