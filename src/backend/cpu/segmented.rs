//! The segmented jobs: threads share out the segments, and a long one is a job for all of them.

use super::merge_sort::sort;
use super::parts::double_buffer::{DoubleBuffer, Side, Subarray};
use super::parts::scratch::CpuScratch;
use super::{Cores, OnCpu, ScratchBytes};
use crate::Result;
use crate::primitive::{
    ForEach, Reduce, Scan, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedSort, SegmentedTransform,
};
use core::ops::Range;
use scramjet_kernels::Plain;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::range::{Counting, Map, MapWrite, Offsets, Read, Shifted, Write, Zip};
use std::sync::OnceLock;

/// Up to this many items and segments are one thread's work.
const UNSHARED: usize = 1 << 13;
/// Enough stretches that threads finish together. One thread cuts them all before the others start.
const STRETCHES_PER_THREAD: usize = 32;

/// Does the work for some segments, which hold these positions.
type Stretch<'a> = &'a (dyn Fn(Range<usize>, Range<usize>) -> Result<()> + Sync);

/// Calls `body` with each segment and its positions, which cover the length once whatever the offsets answer.
///
/// # Safety
/// The offsets are live.
unsafe fn each_segment<O: Read<Item: Integer>>(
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

/// Runs the job for a long segment of `len` items, in a piece of the scratch that no other segment has.
///
/// # Safety
/// The conditions of the job hold.
unsafe fn run_long<J: ScratchBytes>(job: J, len: usize, cores: Cores, scratch: &CpuScratch) -> Result<J::Output> {
    // SAFETY: the caller's promise.
    unsafe { job.run(cores, &mut scratch.split_off(if cores == Cores::One { 0 } else { J::scratch_bytes(len) })?) }
}

/// Halves the segments until each stretch has only one, or few enough items, and shares out the stretches.
fn share(
    cores: Cores,
    segments: usize,
    len: usize,
    start_of: &(dyn Fn(usize) -> usize + Sync),
    stretch: Stretch,
) -> Result<()> {
    let size = segments.saturating_add(len);
    if cores == Cores::One || size <= UNSHARED {
        return stretch(0..segments, 0..len);
    }
    let grain = UNSHARED.max(size / (cores.threads() * STRETCHES_PER_THREAD));
    let (mut uncut, mut stretches) = (vec![(0..segments, 0..len)], Vec::new());
    while let Some((segments, positions)) = uncut.pop() {
        if segments.len() <= 1 || segments.len().saturating_add(positions.len()) <= grain {
            stretches.push((segments, positions));
        } else {
            let middle = segments.start + segments.len() / 2;
            let cut = start_of(middle).clamp(positions.start, positions.end);
            uncut.extend([(middle..segments.end, cut..positions.end), (segments.start..middle, positions.start..cut)]);
        }
    }
    let failure = OnceLock::new();
    cores.each(&mut stretches, |(segments, positions)| {
        _ = stretch(segments.clone(), positions.clone()).map_err(|error| failure.set(error));
    });
    failure.into_inner().map_or(Ok(()), Err)
}

impl<O: Read<Item: Integer>, R: Read, W: Write, F: Fn(SegmentPosition, R::Item) -> W::Item + Plain> OnCpu
    for SegmentedTransform<O, R, W, F>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { offsets, input, output, f }, scratch) = (self, &*scratch);
        // SAFETY: the positions of a segment are live, and no other has them.
        unsafe {
            each_segment(cores, offsets, move |segment, positions| {
                let (len, by) = (positions.len(), positions.start);
                let ranked = Zip((Counting(0usize), Shifted { inner: input, by }));
                let input = Map(ranked, move |(rank, item)| f(SegmentPosition { segment, rank }, item));
                if len > UNSHARED {
                    return ForEach { len, input, output: Shifted { inner: output, by } }
                        .run(cores, &mut scratch.split_off(0)?);
                }
                super::copy(input, 0..len, output, by);
                Ok(())
            })
        }
    }
}

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Fn(R::Item, R::Item) -> R::Item + Plain> OnCpu
    for SegmentedReduce<O, R, W, F>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { offsets, input, output, init, op, .. }, scratch) = (self, &*scratch);
        // SAFETY: the positions of a segment are live, and its slot is its own.
        unsafe {
            each_segment(cores, offsets, move |segment, positions| {
                let (len, by) = (positions.len(), positions.start);
                let fold = if len > UNSHARED {
                    run_long(
                        Reduce { len, input: Shifted { inner: input, by }, init: Some(init), op },
                        len,
                        cores,
                        scratch,
                    )?
                } else {
                    positions.fold(init, |fold, i| op(fold, input.get(i)))
                };
                output.put(segment, fold);
                Ok(())
            })
        }
    }
}

impl<O, R, W, F, const EXCLUSIVE: bool> OnCpu for SegmentedScan<O, R, W, F, EXCLUSIVE>
where
    O: Read<Item: Integer>,
    R: Read,
    W: Write<Item = R::Item>,
    F: Fn(R::Item, R::Item) -> R::Item + Plain,
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { offsets, input, output, init, op }, scratch) = (self, &*scratch);
        let (input, output) = (Map(input, |term| (term, ())), MapWrite::new(output, |(fold, ())| fold));
        // SAFETY: the positions of a segment are live, and no other has them.
        unsafe {
            each_segment(cores, offsets, move |_, positions| {
                let (len, by) = (positions.len(), positions.start);
                let (input, output) = (Shifted { inner: input, by }, Shifted { inner: output, by });
                let scan = Scan::<_, _, _, _, EXCLUSIVE> { len, input, output, init, op };
                if len > UNSHARED {
                    return run_long(scan, len, cores, scratch);
                }
                scan.in_one_go();
                Ok(())
            })
        }
    }
}

impl<O: Read<Item: Integer>, D: Read + Write, F: Fn(D::Item, D::Item) -> bool + Plain> OnCpu
    for SegmentedSort<O, D, F>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { offsets, data, less, .. } = self;
        let both = DoubleBuffer { data, mirror: scratch.columns(offsets.len)?, order: less };
        // SAFETY: the positions of a segment are live on both sides, and no other has them.
        unsafe {
            each_segment(cores, offsets, |_, positions| {
                if positions.len() > 1 {
                    sort(&both, cores, Subarray::new(&both, positions), Side::Data);
                }
                Ok(())
            })
        }
    }
}
