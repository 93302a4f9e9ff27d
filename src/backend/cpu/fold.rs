//! Fold: a tree of merges, within each chunk and then over the chunks. Its shape depends on the length alone.

use super::*;
use crate::primitive::Fold;

const MOST_CHUNKS: usize = 1024;
/// Even few items are shared out, since each may be costly.
const SHORTEST_CHUNK: usize = 16;

// SAFETY: it writes only scratch.
unsafe impl<R: Read, A: Plain, F: Fn(&mut A, R::Item) + Plain, M: BinaryOp<A>> OnCpu for Fold<R, A, F, M> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<A> {
        let Self { len, input, init, step, merge, longest_run } = self;
        // SAFETY: the job's conditions, and stored items are live.
        let first = unsafe {
            first_unless_costly!(cores, scratch, len, input, R, |input| Fold {
                len,
                input,
                init,
                step,
                merge,
                longest_run
            })
        };
        let leaf = &move |mut indices: Range<usize>| {
            let mut so_far = init;
            if let Some(first) = first.filter(|_| indices.start == 0) {
                step(&mut so_far, first);
                indices.start = 1;
            }
            let mut stretches = Stretches::new(indices, len);
            while let Some(stretch) = stretches.next(input) {
                // SAFETY: leaves lie below the length.
                unsafe { input.fold(stretch, (), |(), item| step(&mut so_far, item)) };
            }
            so_far
        };
        let chunk_len = len.div_ceil(MOST_CHUNKS).max(SHORTEST_CHUNK).max(4 * size_of::<A>()).next_power_of_two();
        if cores == Cores::One || len <= chunk_len {
            return Ok(pairwise(0..len, longest_run, leaf, &merge));
        }
        let chunks = len.div_ceil(chunk_len);
        let folds: Memory<A> = scratch.columns(chunks)?;
        parallel_for(cores, chunks, chunk_len, &move |some| {
            for k in some {
                // SAFETY: a chunk has a slot of its own.
                unsafe { folds.put(k, pairwise(piece(0..len, chunk_len, k), longest_run, leaf, &merge)) }
            }
        });
        // SAFETY: each chunk has filled its slot.
        Ok(pairwise(0..chunks, 1, &move |one| unsafe { folds.get(one.start) }, &merge))
    }
}

/// Splits the indices, at powers of two, into leaves of at most `most`, and merges what those give.
fn pairwise<A>(indices: Range<usize>, most: usize, leaf: &dyn Fn(Range<usize>) -> A, merge: &dyn Fn(A, A) -> A) -> A {
    if indices.len() <= most {
        return leaf(indices);
    }
    let middle = indices.start + (1 << (indices.len() - 1).ilog2());
    merge(pairwise(indices.start..middle, most, leaf, merge), pairwise(middle..indices.end, most, leaf, merge))
}
