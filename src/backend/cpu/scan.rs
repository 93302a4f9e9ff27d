//! Scan: each chunk is scanned into a buffer, and written out with the fold of all that came before it.
//!
//! An output that is plain memory needs no buffer: see [`scan_in_output`].

use super::parts::chained_scan::{CachePadded, Chunk, Chunking, Stages};
use super::parts::scan_in_output;
use super::*;
use crate::primitive::Scan;
use scramjet_kernels::range::Shifted;

/// Up to this many chunks are scanned as one.
const FEW_CHUNKS: usize = 4;
/// Items that are written out, and then replaced in the buffer, at a time: enough for the stores to be vectors, and few
/// enough that the hardware goes on prefetching for both loops.
const BATCH: usize = 256;

impl<R: Read<Item = (A, P)>, W: Write<Item = (A, P)>, A: Plain, P: Plain, F: BinaryOp<A>, const EXCLUSIVE: bool>
    ScratchBytes for Scan<R, W, A, F, EXCLUSIVE>
{
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<Zip<(Memory<A>, Memory<P>)>>(Chunking::most_buffered(len, size_of::<(A, P)>()))
    }
}

// SAFETY: the chunks cover the length.
unsafe impl<R: Read<Item = (A, P)>, W: Write<Item = (A, P)>, A: Plain, P: Plain, F: BinaryOp<A>, const EXCLUSIVE: bool>
    OnCpu for Scan<R, W, A, F, EXCLUSIVE>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let chunking = Chunking::new(cores, self.len, size_of::<(A, P)>());
        // SAFETY: the job's conditions.
        unsafe {
            if cores == Cores::One || chunking.chunks <= FEW_CHUNKS {
                let Self { len, input, output, init, op } = self;
                let stored = |input| Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op };
                self.in_one_go(first_unless_costly!(cores, scratch, len, input, R, |items| stored(items)));
                return Ok(());
            }
            if const { size_of::<(A, P)>() <= scan_in_output::LARGEST_ITEM }
                && let Some(output) = self.output.as_memory()
                && scan_in_output::scratch_bytes::<A>(chunking) <= Self::scratch_bytes(self.len)
            {
                return self.in_output(output, chunking, scratch);
            }
            self.in_chunks(chunking, scratch)
        }
    }
}

impl<R: Read<Item = (A, P)>, W: Write<Item = (A, P)>, A: Plain, P: Plain, F: BinaryOp<A>, const EXCLUSIVE: bool>
    Scan<R, W, A, F, EXCLUSIVE>
{
    /// The `first` item may have been made already.
    ///
    /// # Safety
    /// The conditions of the job hold.
    pub(super) unsafe fn in_one_go(self, first: Option<(A, P)>) {
        let Self { len, input, output, init, op } = self;
        if len == 0 {
            return;
        }
        // SAFETY: each index is live, and is read before it is written.
        unsafe {
            let (mut previous, payload) = first.unwrap_or_else(|| input.get(0));
            let mut sum = init.map_or(previous, |init| if EXCLUSIVE { init } else { op(init, previous) });
            output.put(0, (sum, payload));
            let mut stretches = Stretches::new(1..len, len);
            while let Some(stretch) = stretches.next(Zip((input, output))) {
                for i in stretch {
                    let (term, payload) = input.get(i);
                    sum = op(sum, if EXCLUSIVE { previous } else { term });
                    output.put(i, (sum, payload));
                    previous = term;
                }
            }
        }
    }

    /// Scans a chunk into `to`, as if nothing came before it. With `SHIFT`, each slot but the first gets the fold
    /// before its item. Gives the chunk's total, unless it is the last of an exclusive scan.
    ///
    /// # Safety
    /// The indices are live on both sides, not empty, and this thread's alone in `to`.
    #[inline]
    unsafe fn scan_alone<const SHIFT: bool>(self, indices: Range<usize>, to: impl Write<Item = (A, P)>) -> A {
        let Self { len, input, output, op, .. } = self;
        let folded = indices.end - usize::from(EXCLUSIVE && indices.end == len);
        // SAFETY: the caller's promise, and each index is read before it is written.
        unsafe {
            let (mut sum, payload) = input.get(indices.start);
            to.put(indices.start, (sum, payload));
            let mut stretches = Stretches::new(indices.start + 1..folded, len);
            while let Some(stretch) = stretches.next(Zip((input, output))) {
                for i in stretch {
                    let (term, payload) = input.get(i);
                    let before = sum;
                    sum = op(sum, term);
                    to.put(i, (if SHIFT { before } else { sum }, payload));
                }
            }
            if EXCLUSIVE && indices.start < folded && folded < indices.end {
                to.put(folded, (sum, input.get(folded).1));
            }
            sum
        }
    }

    /// # Safety
    /// The conditions of the job hold, `slots` are those of its output, and the chunking is for its length.
    unsafe fn in_output(self, slots: Memory<(A, P)>, chunking: Chunking, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, input, init, op, .. } = self;
        let scan = Scan::<_, _, _, _, EXCLUSIVE> { len, input, output: slots, init, op };
        // SAFETY: each chunk is one worker's.
        let scan_alone = &move |indices| unsafe { scan.scan_alone::<EXCLUSIVE>(indices, slots) };
        // SAFETY: that worker has scanned the chunk.
        let correct = &move |mut indices: Range<usize>, prefix| unsafe {
            if EXCLUSIVE {
                slots.put(indices.start, (prefix, slots.get(indices.start).1));
                indices.start += 1;
            }
            for i in indices {
                let (sum, payload) = slots.get(i);
                slots.put(i, (op(prefix, sum), payload));
            }
        };
        scan_in_output::Phases { len, init, op: &op, scan_alone, correct }.run(chunking, scratch)
    }

    /// # Safety
    /// The conditions of the job hold, and the chunking is for its length.
    unsafe fn in_chunks(self, chunking: Chunking, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, input, output, init, op } = self;
        let buffers: Zip<(Memory<A>, Memory<P>)> = scratch.columns(chunking.buffered())?;
        let (sums, payloads) = buffers.0;
        let mut carried = CachePadded(init);
        let carry = Memory::new(&raw mut carried.0);
        // The slot after a chunk's sums holds the fold before it. Only the first chunk may have none.
        let prefix_slot = |chunk: &Chunk| chunk.buffer + chunk.indices.len();

        // SAFETY: the chunk is live and not empty, and the buffer is its own.
        let prepare = move |chunk: &Chunk| unsafe {
            let to = Shifted { inner: buffers, by: chunk.buffer.wrapping_sub(chunk.indices.start) };
            self.scan_alone::<false>(chunk.indices.clone(), to);
            0
        };
        // SAFETY: links run one after the other, and every chunk but the last has all of its sums.
        let link = move |chunk: &Chunk| unsafe {
            let prefix = carry.get(0);
            if let Some(prefix) = prefix {
                sums.put(prefix_slot(chunk), prefix);
            }
            if chunk.indices.end < len {
                let total = sums.get(prefix_slot(chunk) - 1);
                carry.put(0, Some(prefix.map_or(total, |prefix| op(prefix, total))));
            }
        };
        // SAFETY: only slots that were filled are read, and the chunk's input has all been read.
        let finish = move |chunk: &Chunk| unsafe {
            let (start, count, lag) = (chunk.indices.start, chunk.indices.len(), usize::from(EXCLUSIVE));
            if start == 0 && init.is_none() {
                return copy(buffers, chunk.buffered(count), output, 0);
            }
            let prefix = sums.get(prefix_slot(chunk));
            if EXCLUSIVE {
                output.put(start, (prefix, payloads.get(chunk.buffer)));
            }
            for k in lag..count {
                output.put(start + k, (op(prefix, sums.get(chunk.buffer + k - lag)), payloads.get(chunk.buffer + k)));
            }
        };
        // SAFETY: as for `finish` and `prepare`. Both chunks are whole, and each slot is read before it is refilled.
        let exchange = move |old: &Chunk, new: &Chunk| unsafe {
            let (to, from, buffer, prefix) =
                (old.indices.start, new.indices.start, old.buffer, sums.get(prefix_slot(old)));
            let (mut previous, old_payload) = buffers.get(buffer);
            output.put(to, (if EXCLUSIVE { prefix } else { op(prefix, previous) }, old_payload));
            let (mut sum, payload) = input.get(from);
            buffers.put(buffer, (sum, payload));
            for start in (1..new.indices.len()).step_by(BATCH) {
                let batch = start..new.indices.len().min(start + BATCH);
                for k in batch.clone() {
                    let (sum, payload) = buffers.get(buffer + k);
                    output.put(to + k, (op(prefix, if EXCLUSIVE { previous } else { sum }), payload));
                    previous = sum;
                }
                for k in batch {
                    let (term, payload) = input.get(from + k);
                    sum = op(sum, term);
                    buffers.put(buffer + k, (sum, payload));
                }
            }
            0
        };
        chunking.run(Stages { prepare: &prepare, link: &link, finish: &finish, exchange: Some(&exchange) });
        Ok(())
    }
}
