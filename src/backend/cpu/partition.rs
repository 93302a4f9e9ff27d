//! Partition: as select, with the rejected items filling the buffer from its other end.

use super::parts::chained_scan::{Chunk, Chunking, Stages};
use super::*;
use crate::primitive::Partition;

// SAFETY: each chunk writes the items that it counted, as far as there is room.
unsafe impl<R: Read<Item = (bool, Y::Item)>, Y: Write, N: Write<Item = Y::Item>> OnCpu for Partition<R, Y, N> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<usize> {
        let Self { len, input, yes, yes_room, no, no_room } = self;
        // SAFETY: the job's conditions, and stored items are live.
        let first = unsafe {
            first_unless_costly!(cores, scratch, len, input, R, |input| Partition {
                len,
                input,
                yes,
                yes_room,
                no,
                no_room
            })
        };
        let chunking = Chunking::new(cores, len, size_of::<Y::Item>());
        let buffers: Y::Mirror = scratch.columns(chunking.buffered())?;

        let prepare = move |chunk: &Chunk| {
            let (mut front, mut back) = (chunk.buffer, chunk.buffer + chunk.indices.len());
            let mut place = |(flag, item): (bool, Y::Item)| {
                // SAFETY: the chunk's buffer has a free slot for each item that is still to come.
                unsafe { buffers.put(select_unpredictable(flag, front, back - 1), item) };
                front += usize::from(flag);
                back -= usize::from(!flag);
            };
            let made = first.filter(|_| chunk.indices.start == 0).map(&mut place);
            for i in chunk.indices.start + usize::from(made.is_some())..chunk.indices.end {
                // SAFETY: the chunk is live.
                place(unsafe { input.get(i) });
            }
            front - chunk.buffer
        };
        // SAFETY: the buffer is full, and the indices written are below the rooms and this chunk's alone.
        let finish = move |chunk: &Chunk| unsafe {
            copy(buffers, chunk.buffered(chunk.fitting(yes_room)), yes, chunk.before);
            let (before, last) = (chunk.indices.start - chunk.before, chunk.buffer + chunk.indices.len() - 1);
            for k in 0..(chunk.indices.len() - chunk.count).min(no_room.saturating_sub(before)) {
                no.put(before + k, buffers.get(last - k));
            }
        };
        Ok(chunking.run(Stages { prepare: &prepare, link: &|_| {}, finish: &finish, exchange: None }))
    }
}
