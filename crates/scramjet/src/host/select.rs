//! Select: each chunk is compacted into a buffer, and written out once the count before it is known.

use super::prefetch::stretches;
use super::relay::{Leg, Plan, Stages};
use super::scratch::{Scratch, bytes_for};
use super::{Cores, InScratch, copy};
use crate::Result;
use crate::primitive::Select;
use core::mem::MaybeUninit;
use scramjet_kernels::Plain;
use scramjet_kernels::range::{Choice, Memory, Read, Write};

/// Items up to this size are buffered whether they are kept or not, which is cheaper than a branch that may be missed.
const BRANCHLESS_BYTES: usize = 64;
/// While a chunk has kept about one item in this many or fewer, it is read in batches, and empty ones are passed over.
const RARE: usize = 40;
const BATCH: usize = 16;
/// Batches of larger items do not vectorise.
const BATCHED_BYTES: usize = 4;

impl<R: Read<Item = Choice<W::Item>>, W: Write> InScratch for Select<R, W> {
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<Memory<W::Item>>(Plan::most_buffered(len, size_of::<W::Item>()))
    }

    unsafe fn run_in(self, cores: Cores, scratch: &mut Scratch) -> Result<usize> {
        let Self { len, input, output, room, in_place } = self;
        let plan = Plan::new(cores, len, size_of::<W::Item>());
        let slots: Memory<MaybeUninit<W::Item>> = scratch.columns(plan.buffered())?;
        let kept = Memory::<W::Item>::new(slots.0.at(0).cast());

        // While nothing has been dropped, a chunk's last item goes to an index that the next chunk may still have to
        // read. So it is held back, and written when that chunk is linked.
        let mut held_item = MaybeUninit::<W::Item>::uninit();
        let held = Memory::new(held_item.as_mut_ptr());
        let is_held = move |end: usize, count: usize| in_place && count == end && 0 < end && end < len && end <= room;

        // SAFETY: the chunk is live, and its buffer has a slot for each of its items.
        let prepare = move |leg: &Leg| unsafe { compact(input, len, leg, slots) };
        // SAFETY: links run one after the other, so this chunk finds the item that the one before held back.
        let link = move |leg: &Leg| unsafe {
            if is_held(leg.indices.start, leg.before) {
                output.put(leg.before - 1, held.get(0));
            }
            if is_held(leg.indices.end, leg.before + leg.count) {
                held.put(0, kept.get(leg.buffer + leg.count - 1));
            }
        };
        let finish = move |leg: &Leg| {
            let count = leg.fitting(room) - usize::from(is_held(leg.indices.end, leg.before + leg.count));
            // SAFETY: these items were kept, and their indices are below `room`, this chunk's alone, and read no more.
            unsafe { copy(kept, leg.buffered(count), output, leg.before) }
        };
        Ok(plan.run(Stages { prepare: &prepare, link: &link, finish: &finish, exchange: None }))
    }
}

/// Moves the kept items of a chunk to the front of its buffer, and gives their number.
///
/// # Safety
/// The chunk is live, and its buffer has a slot for each of its items.
#[inline]
unsafe fn compact<T: Plain>(
    input: impl Read<Item = Choice<T>>,
    len: usize,
    leg: &Leg,
    slots: Memory<MaybeUninit<T>>,
) -> usize {
    let offer = |count: usize, choice: Choice<T>| {
        if size_of::<T>() <= BRANCHLESS_BYTES || choice.is_kept() {
            // SAFETY: no more items are kept than have been offered.
            unsafe { slots.put(leg.buffer + count, choice.value()) };
        }
        count + usize::from(choice.is_kept())
    };
    // SAFETY: every index is one of the chunk's.
    let choose = |i| unsafe { input.get(i) };
    stretches(input, len, leg.indices.clone()).fold(0, |mut count, mut rest| {
        if const { size_of::<T>() <= BATCHED_BYTES } {
            while rest.len() >= BATCH && count.saturating_sub(2) * RARE <= rest.start - leg.indices.start {
                let batch: [_; BATCH] = core::array::from_fn(|k| choose(rest.start + k));
                if batch.iter().fold(false, |any, choice| any | choice.is_kept()) {
                    count = batch.into_iter().fold(count, offer);
                }
                rest.start += BATCH;
            }
        }
        rest.map(choose).fold(count, offer)
    })
}
