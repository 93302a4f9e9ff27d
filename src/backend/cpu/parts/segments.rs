//! Shares out segments among threads.

use super::*;
use scramjet_kernels::range::Offsets;
use std::sync::OnceLock;

/// Up to this many items and segments are one thread's work.
pub const UNSHARED: usize = 1 << 13;
/// Enough tasks that threads finish together. One thread cuts them all before the others start.
const TASKS_PER_THREAD: usize = 32;

/// Does the work for some segments, which hold these positions.
type Task<'a> = &'a (dyn Fn(Range<usize>, Range<usize>) -> Result<()> + Sync);

/// Calls `body` with each segment and its positions, which cover the length once even if the offsets are out of order.
///
/// # Safety
/// The offsets are live.
pub unsafe fn each_segment<O: Read<Item: Integer>>(
    cores: Cores,
    offsets: Offsets<O>,
    body: impl Fn(usize, Range<usize>) -> Result<()> + Sync,
) -> Result<()> {
    // SAFETY: it is only called with segments.
    let start_of = move |segment| unsafe { offsets.start(segment) };
    share(cores, offsets.segments, offsets.len, &start_of, &|segments, Range { mut start, end }| {
        for segment in segments.clone() {
            let next = if segment + 1 < segments.end { start_of(segment + 1).max(start).min(end) } else { end };
            body(segment, start..next)?;
            start = next;
        }
        Ok(())
    })
}

/// Halves the segments until each task has only one, or few enough items, and shares out the tasks.
fn share(
    cores: Cores,
    segments: usize,
    len: usize,
    start_of: &(dyn Fn(usize) -> usize + Sync),
    task: Task,
) -> Result<()> {
    let size = segments.saturating_add(len);
    if cores == Cores::One || size <= UNSHARED {
        return task(0..segments, 0..len);
    }
    let grain = UNSHARED.max(size / (cores.threads() * TASKS_PER_THREAD));
    let (mut uncut, mut tasks) = (vec![(0..segments, 0..len)], Vec::new());
    while let Some((segments, positions)) = uncut.pop() {
        if segments.len() <= 1 || segments.len().saturating_add(positions.len()) <= grain {
            tasks.push((segments, positions));
        } else {
            let middle = segments.start + segments.len() / 2;
            let cut = start_of(middle).clamp(positions.start, positions.end);
            uncut.extend([(middle..segments.end, cut..positions.end), (segments.start..middle, positions.start..cut)]);
        }
    }
    let failure = OnceLock::new();
    cores.each(&mut tasks, |(segments, positions)| {
        _ = task(segments.clone(), positions.clone()).map_err(|error| failure.set(error));
    });
    failure.into_inner().map_or(Ok(()), Err)
}
