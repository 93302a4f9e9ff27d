//! Select: each chunk is compacted into a buffer, and written out once the count before it is known.

use super::parts::chained_scan::{Chunk, Chunking, Stages};
use super::*;
use crate::primitive::Select;
use core::mem::MaybeUninit;
use scramjet_kernels::range::Flagged;

/// Items up to this size are buffered whether they are kept or not, which is cheaper than a branch that may be missed.
const BRANCHLESS_BYTES: usize = 64;
/// While at most about one item in this many is kept, a chunk is read in batches, to skip those that keep none.
const RARE: usize = 40;
const BATCH: usize = 16;
/// Batches of larger items do not vectorise.
const BATCHED_BYTES: usize = 4;

type Buffer<T> = Memory<MaybeUninit<T>>;

impl<R: Read<Item = Flagged<W::Item>>, W: Write> ScratchBytes for Select<R, W> {
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<Memory<W::Item>>(Chunking::most_buffered(len, size_of::<W::Item>()))
    }
}

// SAFETY: each chunk writes the items that it counted, as far as there is room.
unsafe impl<R: Read<Item = Flagged<W::Item>>, W: Write> OnCpu for Select<R, W> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<usize> {
        let Self { len, input, output, room, in_place } = self;
        // SAFETY: the job's conditions, and stored items are live.
        let first = unsafe {
            first_unless_costly!(cores, scratch, len, input, R, |input| Select { len, input, output, room, in_place })
        };
        let chunking = Chunking::new(cores, len, size_of::<W::Item>());
        let slots: Buffer<W::Item> = scratch.columns(chunking.buffered())?;
        let kept = Memory::<W::Item>::new(slots.0.at(0).cast());

        // While nothing has been dropped, a chunk's last item goes to an index that the next chunk may still have to
        // read. So it is held back, and written when that chunk is linked.
        let mut held_item = MaybeUninit::<W::Item>::uninit();
        let held = Memory::new(held_item.as_mut_ptr());
        let is_held = move |end: usize, count: usize| in_place && count == end && 0 < end && end < len && end <= room;

        // SAFETY: the chunk is live, and its buffer has a slot for each of its items.
        let prepare = move |chunk: &Chunk| unsafe { compact(input, (len, first), chunk, slots) };
        // SAFETY: links run one after the other, so this chunk finds the item that the one before held back.
        let link = move |chunk: &Chunk| unsafe {
            if is_held(chunk.indices.start, chunk.before) {
                output.put(chunk.before - 1, held.get(0));
            }
            if is_held(chunk.indices.end, chunk.before + chunk.count) {
                held.put(0, kept.get(chunk.buffer + chunk.count - 1));
            }
        };
        let finish = move |chunk: &Chunk| {
            let count = chunk.fitting(room) - usize::from(is_held(chunk.indices.end, chunk.before + chunk.count));
            // SAFETY: these items were kept, and their indices are below `room`, this chunk's alone, and read no more.
            unsafe { copy(kept, chunk.buffered(count), output, chunk.before) }
        };
        Ok(chunking.run(Stages { prepare: &prepare, link: &link, finish: &finish, exchange: None }))
    }
}

/// Moves the kept items of a chunk to the front of its buffer, and gives their number. The `first` of all may be given.
///
/// # Safety
/// The chunk is live, and its buffer has a slot for each of its items.
#[inline]
unsafe fn compact<T: Plain, R: Read<Item = Flagged<T>>>(
    input: R,
    (len, first): (usize, Option<Flagged<T>>),
    chunk: &Chunk,
    slots: Buffer<T>,
) -> usize {
    let first = first.filter(|_| chunk.indices.start == 0);
    let indices = chunk.indices.start + usize::from(first.is_some())..chunk.indices.end;
    // SAFETY: every index is one of the chunk's, and no more items are kept than have been offered.
    unsafe {
        let mut next = first.map_or(chunk.buffer, |first| offer(slots, chunk.buffer, first));
        let mut stretches = Stretches::new(indices.clone(), len);
        if const { R::IS_NESTED } {
            return input.fold(indices, next, |next, choice| offer(slots, next, choice)) - chunk.buffer;
        }
        while let Some(mut rest) = stretches.next(input) {
            if const { size_of::<T>() <= BATCHED_BYTES } {
                while rest.len() >= BATCH
                    && (next - chunk.buffer).saturating_sub(2) * RARE <= rest.start - chunk.indices.start
                {
                    let mut batch = [Flagged::none(); BATCH];
                    for (k, choice) in batch.iter_mut().enumerate() {
                        *choice = input.get(rest.start + k);
                    }
                    next = offer_batch(slots, next, batch);
                    rest.start += BATCH;
                }
            }
            for i in rest {
                next = offer(slots, next, input.get(i));
            }
        }
        next - chunk.buffer
    }
}

/// Writes an item to the `next` slot, at least if it is kept, and gives the slot for the item after it.
///
/// # Safety
/// That slot is live, and this thread's alone.
#[inline]
unsafe fn offer<T: Plain>(slots: Buffer<T>, next: usize, choice: Flagged<T>) -> usize {
    if size_of::<T>() <= BRANCHLESS_BYTES || choice.is_kept() {
        // SAFETY: the caller's promise.
        unsafe { slots.put(next, choice.value()) };
    }
    next + usize::from(choice.is_kept())
}

/// As [`offer`] for each item, unless none is kept.
///
/// # Safety
/// A slot for each item, from `next` on, is live and this thread's alone.
#[inline]
unsafe fn offer_batch<T: Plain>(slots: Buffer<T>, next: usize, batch: [Flagged<T>; BATCH]) -> usize {
    let any_kept = batch.iter().fold(false, |any, choice| any | choice.is_kept());
    // SAFETY: the caller's promise, for each item.
    if any_kept { batch.into_iter().fold(next, |next, choice| unsafe { offer(slots, next, choice) }) } else { next }
}
