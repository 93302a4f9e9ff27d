//! Set operations: the balanced path cuts both sides into chunks, whose results are joined as in select.

use super::parts::chained_scan::{Chunk, Chunking, Stages};
use super::parts::merge_path::{Cut, Less, RunPair, less_at};
use super::*;
use crate::primitive::SetOperation;
use scramjet_kernels::kernel::{SetRule, Sides};

/// Finding a cut takes about as long as passing this many items.
const CUT_WEIGHT: usize = 1024;

// SAFETY: each chunk writes the items that it counted, as far as there is room.
unsafe impl<A: Read<Item = W::Item>, B: Read<Item = W::Item>, F: Compare<W::Item>, W: Write, K: SetRule> OnCpu
    for SetOperation<A, B, F, W, K>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<usize> {
        let Self { sides, output, room, .. } = self;
        let Sides { left, left_len, right, less, .. } = sides;
        let runs = RunPair::of(&sides);
        // SAFETY: the search stays inside the runs.
        let compare = move |a, b| unsafe { less_at(&sides, a, b) };
        let chunking = Chunking::new(cores, runs.len(), size_of::<W::Item>());
        // Lent scratch has no room for more cuts.
        let grain = runs.costly_grain(cores.only_if(!scratch.is_lent()), &compare);
        let chunking = grain.map_or(chunking, |grain| chunking.with_grain(cores, grain));
        let buffers: W::Mirror = scratch.columns(chunking.buffered())?;
        let cuts = cuts(cores, runs, chunking, &compare, scratch)?;

        // SAFETY: the cuts are live and in order. The buffer has a slot for each item between two of them, and every
        // write to it uses up at least one.
        let prepare = move |chunk: &Chunk| unsafe {
            let (from, to) = (cuts.get(chunk.number), cuts.get(chunk.number + 1));
            let (mut lefts, mut rights) = (from.left..to.left, from.right - left_len..to.right - left_len);
            let mut next = chunk.buffer;
            while lefts.start < lefts.end && rights.start < rights.end {
                let (a, b) = (left.get(lefts.start), right.get(rights.start));
                let left_only = less(a, b);
                let right_only = less(b, a) & !left_only;
                let paired = !(left_only | right_only);
                buffers.put(next, select_unpredictable(K::RIGHT_ONLY & right_only, b, a));
                next += usize::from((K::LEFT_ONLY & left_only) | (K::RIGHT_ONLY & right_only) | (K::PAIRED & paired));
                lefts.start += usize::from(!right_only);
                rights.start += usize::from(!left_only);
            }
            if K::LEFT_ONLY {
                copy(left, lefts.clone(), buffers, next);
                next += lefts.len();
            }
            if K::RIGHT_ONLY {
                copy(right, rights.clone(), buffers, next);
                next += rights.len();
            }
            next - chunk.buffer
        };
        // SAFETY: these slots were filled, and the indices written are below `room` and this chunk's alone.
        let finish =
            move |chunk: &Chunk| unsafe { copy(buffers, chunk.buffered(chunk.fitting(room)), output, chunk.before) };
        Ok(chunking.run(Stages { prepare: &prepare, link: &|_| {}, finish: &finish, exchange: None }))
    }
}

/// The cut before each chunk, and the end. They ascend in both runs, and at most `chunk_len + 1` items lie between two.
fn cuts(cores: Cores, runs: RunPair, chunking: Chunking, less: Less, scratch: &mut CpuScratch) -> Result<Memory<Cut>> {
    let cuts: Memory<Cut> = scratch.columns(chunking.chunks.saturating_add(1))?;
    parallel_for(cores, chunking.chunks.saturating_sub(1), CUT_WEIGHT, &|some| {
        for k in some.start + 1..=some.end {
            // SAFETY: each cut has a slot of its own.
            unsafe { cuts.put(k, runs.balanced_path(k * chunking.chunk_len, less)) }
        }
    });
    let mut last = Cut { left: runs.left.start, right: runs.right.start };
    // SAFETY: the slots are live, and those between the ends were filled.
    unsafe {
        cuts.put(0, last);
        cuts.put(chunking.chunks, Cut { left: runs.left.end, right: runs.right.end });
        // Unsorted input may put a cut behind the last in one run. It is moved, keeping as many items before it.
        for k in 1..chunking.chunks {
            let cut = cuts.get(k);
            let step = cut.left.wrapping_sub(last.left).wrapping_add(cut.right.wrapping_sub(last.right));
            let lefts = cut.left.saturating_sub(last.left).min(step);
            last = Cut { left: last.left + lefts, right: last.right + (step - lefts) };
            cuts.put(k, last);
        }
    }
    Ok(cuts)
}
