//! A histogram: each thread counts a part of the input on its own, unless that takes too much memory.

use super::*;
use crate::primitive::Histogram;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Counters that all threads together may have, beyond one for each `ITEMS_PER_COUNTER` items.
const FREE_COUNTERS: usize = 120 << 10;
const ITEMS_PER_COUNTER: usize = 800;
/// A shorter part does not pay for waking a thread.
const SHORTEST_PART: usize = 1 << 15;
/// Counters between those of two threads, which keep them in different cache lines.
const MARGIN: usize = 16;
/// So many threads that share their counters are about as fast as one that has its own.
const ATOMIC_COST: usize = 8;
/// The bins whose counts such a thread holds back.
const HELD: usize = 512;

// SAFETY: each bin is checked before it is counted, and all are written.
unsafe impl<R: Read<Item = usize>, W: Write<Item = usize>> OnCpu for Histogram<R, W> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, input, bins, output } = self;
        // SAFETY: the job's conditions, and stored items are live.
        let first = unsafe {
            first_unless_costly!(cores, scratch, len, input, R, |input| Histogram { len, input, bins, output })
        };
        let rest = usize::from(first.is_some())..len;
        let threads = cores.only_if(len >= 2 * SHORTEST_PART).threads().min(len / SHORTEST_PART).max(1);
        let pitch = bins.saturating_add(MARGIN);
        let fitting = ((FREE_COUNTERS + len / ITEMS_PER_COUNTER) / pitch).clamp(1, threads);
        let (parts, copies) = if fitting * ATOMIC_COST >= threads { (fitting, fitting) } else { (threads, 1) };
        // A single copy of the counters can be the output itself.
        let slots = output.as_memory().filter(|_| copies == 1);
        let (counters, count) = match slots {
            Some(slots) => (slots, bins),
            None => (scratch.columns::<Memory<usize>>(copies * pitch)?, copies * pitch),
        };
        // SAFETY: that many are live, and this job's alone.
        unsafe {
            counters.0.at(0).write_bytes(0, count);
            first.filter(|&bin| bin < bins).inspect(|&bin| counters.put(bin, 1));
        }

        if copies == parts {
            let part_len = rest.len().div_ceil(parts);
            cores.only_if(parts > 1).each(&mut Vec::from_iter(0..parts), move |&mut part| {
                // SAFETY: the part is live, and has counters of its own.
                piece(rest.clone(), part_len, part).for_each(|i| unsafe {
                    let bin = input.get(i);
                    if bin < bins {
                        *counters.0.at(part * pitch + bin) += 1;
                    }
                });
            });
        } else {
            parallel_for(cores, rest.len(), 1, &move |indices| {
                let add = |(bin, count)| {
                    // SAFETY: the bin is below their number, and meanwhile the counters are only used atomically.
                    unsafe { AtomicUsize::from_ptr(counters.0.at(bin)) }.fetch_add(count, Relaxed);
                };
                // Threads would queue for a frequent bin, so each holds its latest counts back.
                let mut held = [(0, 0); HELD];
                // SAFETY: the pieces are live.
                for bin in indices.map(|i| unsafe { input.get(rest.start + i) }).filter(|&bin| bin < bins) {
                    match &mut held[(bin ^ (bin / HELD)) % HELD] {
                        (last, count) if *last == bin || *count == 0 => (*last, *count) = (bin, *count + 1),
                        slot => add(core::mem::replace(slot, (bin, 1))),
                    }
                }
                held.into_iter().filter(|&(_, count)| count > 0).for_each(add);
            });
        }
        if slots.is_some() {
            return Ok(());
        }
        parallel_for(cores, bins, copies, &move |some| {
            // SAFETY: the counting is over, and the pieces are live and disjoint.
            some.for_each(|bin| unsafe { output.put(bin, (0..copies).map(|k| counters.get(k * pitch + bin)).sum()) });
        });
        Ok(())
    }
}
