//! Reduce: a fold of the folds of chunks, whose bounds depend on the length alone.

use super::*;
use crate::primitive::Reduce;

const MOST_CHUNKS: usize = 1024;
/// It keeps the chunks' folds under a hundredth of the input.
const SHORTEST_CHUNK: usize = 256;

impl<R: Read, F: BinaryOp<R::Item>> ScratchBytes for Reduce<R, F> {
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<Memory<R::Item>>(len.div_ceil(SHORTEST_CHUNK).min(MOST_CHUNKS))
    }
}

// SAFETY: it writes only scratch.
unsafe impl<R: Read, F: BinaryOp<R::Item>> OnCpu for Reduce<R, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<R::Item> {
        let Self { len, input, init, op } = self;
        // SAFETY: the job's conditions. The first item is live, and so are stored ones.
        unsafe {
            if cores == Cores::One || len < 2 {
                return Ok(fold(self, 0..len));
            }
            let first = first_unless_costly!(cores, scratch, len, input, R, |input| Reduce { len, input, init, op });
            self.in_chunks(first.unwrap_or_else(|| input.get(0)), cores, scratch)
        }
    }
}

impl<R: Read, F: BinaryOp<R::Item>> Reduce<R, F> {
    /// The job, with `first` in place of item 0.
    ///
    /// # Safety
    /// The job's conditions hold for the other items.
    unsafe fn in_chunks(self, first: R::Item, cores: Cores, scratch: &mut CpuScratch) -> Result<R::Item> {
        let Self { len, input, init, op } = self;
        if len <= SHORTEST_CHUNK {
            // SAFETY: the caller's promise.
            return Ok(unsafe {
                fold(Self { init: Some(init.map_or(first, |init| op(init, first))), ..self }, 1..len)
            });
        }
        let chunk_len = len.div_ceil(MOST_CHUNKS).next_multiple_of(SHORTEST_CHUNK);
        let chunks = len.div_ceil(chunk_len);
        let folds: Memory<R::Item> = scratch.columns(chunks)?;
        parallel_for(cores, chunks, chunk_len, &move |some| {
            for k in some {
                let (init, Range { start, end }) = ((k == 0).then_some(first), piece(0..len, chunk_len, k));
                // SAFETY: a chunk is live and not empty, and has a slot of its own.
                unsafe { folds.put(k, fold(Reduce { len, input, init, op }, start.max(1)..end)) }
            }
        });
        // SAFETY: there are chunks, and each has filled its slot.
        Ok(unsafe { fold(Reduce { len: chunks, input: folds, init, op }, 0..chunks) })
    }
}

/// Folds some of the job's items.
///
/// # Safety
/// The indices are live. With no `init` there is at least one.
#[inline]
unsafe fn fold<R: Read>(job: Reduce<R, impl BinaryOp<R::Item>>, indices: Range<usize>) -> R::Item {
    let Reduce { len, input, init, op } = job;
    // SAFETY: the caller's promise.
    unsafe {
        let (mut sum, start) = match init {
            Some(init) => (init, indices.start),
            None => (input.get(indices.start), indices.start + 1),
        };
        if const { R::IS_NESTED } {
            return input.fold(start..indices.end, sum, op);
        }
        let mut stretches = Stretches::new(start..indices.end, len);
        while let Some(stretch) = stretches.next(input) {
            for i in stretch {
                sum = op(sum, input.get(i));
            }
        }
        sum
    }
}
