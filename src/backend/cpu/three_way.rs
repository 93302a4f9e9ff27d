//! A partition into three: as one into two, with a second buffer for the items of the second way.

use super::parts::chained_scan::{Chunk, Chunking, Stages};
use super::*;
use crate::primitive::ThreeWay;
use scramjet_kernels::kernel::three_way::{Counts, Way};

// SAFETY: the chunks cover the input, and each writes the slots that follow those of the chunks before it.
unsafe impl<T: Plain, R: Read<Item = (Way, T)>, A: Write<Item = T>, B: Write<Item = T>, C: Write<Item = T>> OnCpu
    for ThreeWay<R, A, B, C>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<Counts> {
        let Self { len, input, outlets } = self;
        // SAFETY: the job's conditions, and stored items are live.
        let first =
            unsafe { first_unless_costly!(cores, scratch, len, input, R, |input| ThreeWay { len, input, outlets }) };
        let chunking = Chunking::new(cores, len, 2 * size_of::<T>());
        let (buffered, worker) = (chunking.buffered(), move |chunk: &Chunk| chunk.buffer / (chunking.chunk_len + 1));
        let buffers: Memory<T> = scratch.columns(2 * buffered)?;
        // For the chunk in each worker's buffer, its items of the second way and those of the chunks before it.
        let seconds: Memory<Counts> = scratch.columns(buffered / (chunking.chunk_len + 1))?;
        let mut all_seconds = 0;
        let so_far = Memory::new(&raw mut all_seconds);

        let prepare = move |chunk: &Chunk| {
            let (mut front, mut back) = (chunk.buffer, chunk.buffer + chunk.indices.len());
            let mut aside = buffered + chunk.buffer;
            let mut place = |(way, item): (Way, T)| {
                let slot = select_unpredictable(way == Way::First, front, back - 1);
                // SAFETY: each of the chunk's two buffers has a slot for each of its items.
                unsafe { buffers.put(select_unpredictable(way == Way::Second, aside, slot), item) };
                front += usize::from(way == Way::First);
                aside += usize::from(way == Way::Second);
                back -= usize::from(way == Way::Rest);
            };
            let made = first.filter(|_| chunk.indices.start == 0).map(&mut place);
            // SAFETY: the chunk is live, and its worker's counts are its own.
            unsafe {
                (chunk.indices.start + usize::from(made.is_some())..chunk.indices.end)
                    .for_each(|i| place(input.get(i)));
                seconds.put(worker(chunk), (back - front, 0));
            }
            front - chunk.buffer
        };
        // SAFETY: the chunks are linked one after the other.
        let link = move |chunk: &Chunk| unsafe {
            let ((count, _), before) = (seconds.get(worker(chunk)), so_far.get(0));
            seconds.put(worker(chunk), (count, before));
            so_far.put(0, before + count);
        };
        // SAFETY: `prepare` has filled those slots of the buffers, and an outlet checks its room.
        let finish = move |chunk: &Chunk| unsafe {
            let (count, before) = seconds.get(worker(chunk));
            copy(buffers, chunk.buffered(chunk.fitting(outlets.0.room)), outlets.0.output, chunk.before);
            (0..count).for_each(|k| outlets.1.put(before + k, buffers.get(buffered + chunk.buffer + k)));
            let (before, last) = (chunk.indices.start - chunk.before - before, chunk.buffer + chunk.indices.len() - 1);
            for k in 0..(chunk.indices.len() - chunk.count - count).min(outlets.2.room.saturating_sub(before)) {
                outlets.2.output.put(before + k, buffers.get(last - k));
            }
        };
        let firsts = chunking.run(Stages { prepare: &prepare, link: &link, finish: &finish, exchange: None });
        Ok((firsts, all_seconds))
    }
}
