//! Reduce by key: each chunk's runs are folded into a buffer, and the run that is open at its end is handed on.

use super::parts::chained_scan::{CachePadded, Chunk, Chunking, Stages};
use super::*;
use crate::primitive::ReduceByKey;
use scramjet_kernels::kernel::reduce_by_key::Runs;

// SAFETY: each chunk writes the items that it counted, as far as there is room.
unsafe impl<K, V, E, F, X, Y> OnCpu for ReduceByKey<K, V, E, F, X, Y>
where
    K: Read,
    V: Read,
    E: Compare<K::Item>,
    F: BinaryOp<V::Item>,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<usize> {
        let Self { runs, out_keys, out_values, room } = self;
        if runs.len == 0 {
            return Ok(0);
        }
        if cores == Cores::One {
            // SAFETY: the job's conditions.
            return Ok(unsafe { fold_runs(runs, 0..runs.len, Zip((out_keys, out_values)), 0..room).1 });
        }
        // SAFETY: the job's conditions, and stored values are live. A lazy value may be made twice.
        unsafe {
            let Runs { len, keys, values, eq, op } = runs;
            first_unless_costly!(cores, scratch, len, values, V, |values| ReduceByKey {
                runs: Runs { len, keys, values, eq, op },
                out_keys,
                out_values,
                room
            });
        }
        let chunking = Chunking::new(cores, runs.len, size_of::<(K::Item, V::Item)>());
        let buffers: Zip<(Memory<_>, Memory<_>)> = scratch.columns(chunking.buffered())?;
        // For each buffer, the fold of the items at its chunk's start that continue the run of the chunk before.
        let leads: Memory<Option<V::Item>> = scratch.columns(chunking.buffered() / (chunking.chunk_len + 1))?;
        let ((keys, folds), lead_slot) = (buffers.0, |chunk: &Chunk| chunk.buffer / (chunking.chunk_len + 1));
        let mut open_run = CachePadded(None);
        let open = Memory::new(&raw mut open_run.0);
        let close = move |run: usize, fold: Option<V::Item>| match fold {
            // SAFETY: the index is below the room, and each run is closed once.
            Some(fold) if run < room => unsafe { out_values.put(run, fold) },
            _ => {}
        };

        // SAFETY: the chunk is live and not empty, and its buffer has a slot for each of its items.
        let prepare = move |chunk: &Chunk| unsafe {
            let (lead, count) = fold_runs(runs, chunk.indices.clone(), buffers, chunk.buffered(chunking.chunk_len));
            leads.put(lead_slot(chunk), lead);
            count
        };
        // SAFETY: links run one after the other, each after its chunk has filled these slots.
        let link = move |chunk: &Chunk| unsafe {
            let mut fold = match (open.get(0), leads.get(lead_slot(chunk))) {
                (Some(earlier), Some(lead)) => Some((runs.op)(earlier, lead)),
                (earlier, _) => earlier,
            };
            if chunk.count > 0 {
                close(chunk.before.wrapping_sub(1), fold);
                fold = Some(folds.get(chunk.buffer + chunk.count - 1));
            }
            open.put(0, fold);
        };
        // SAFETY: these slots were filled, and their indices are below `room` and this chunk's alone.
        let finish = move |chunk: &Chunk| unsafe {
            copy(keys, chunk.buffered(chunk.fitting(room)), out_keys, chunk.before);
            copy(
                folds,
                chunk.buffered(chunk.fitting(room).min(chunk.count.saturating_sub(1))),
                out_values,
                chunk.before,
            );
        };
        let count = chunking.run(Stages { prepare: &prepare, link: &link, finish: &finish, exchange: None });
        close(count - 1, open_run.0);
        Ok(count)
    }
}

/// Writes the first key and the fold of each run that starts at one of `indices` to `slots` of `output`, if it fits.
///
/// Gives the fold of the items before the first such run, and the number of runs.
///
/// # Safety
/// The indices are live and not empty. The slots are live and this thread's alone.
#[inline]
unsafe fn fold_runs<K: Read, V: Read>(
    runs: Runs<K, V, impl Fn(K::Item, K::Item) -> bool, impl Fn(V::Item, V::Item) -> V::Item>,
    indices: Range<usize>,
    output: impl Write<Item = (K::Item, V::Item)>,
    slots: Range<usize>,
) -> (Option<V::Item>, usize) {
    let Runs { keys, values, eq, op, .. } = runs;
    let (mut lead, mut count) = (None, 0);
    // SAFETY: the caller's promise; what lies before a live index is live.
    unsafe {
        let (mut first, mut fold) = (keys.get(indices.start), values.get(indices.start));
        let mut is_lead = indices.start > 0 && eq(keys.get(indices.start - 1), first);
        let mut finish = |first, fold| {
            if core::mem::take(&mut is_lead) {
                lead = Some(fold);
                return;
            }
            if count < slots.len() {
                output.put(slots.start + count, (first, fold));
            }
            count += 1;
        };
        let mut previous = first;
        for i in indices.start + 1..indices.end {
            let (key, value) = (keys.get(i), values.get(i));
            if eq(previous, key) {
                fold = op(fold, value);
            } else {
                finish(first, fold);
                (first, fold) = (key, value);
            }
            previous = key;
        }
        finish(first, fold);
    }
    (lead, count)
}
