//! Segmented transform, reduce and scan: threads share out the segments, and a long one is a job for all of them.

use super::parts::segments::{UNSHARED, each_segment};
use super::*;
use crate::primitive::{ChunkReduce, ForEach, Reduce, Scan};
use crate::primitive::{SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform};
use scramjet_kernels::range::{Counting, Map, MapWrite, Shifted};

/// Runs the job for a long segment of `len` items, in a piece of the scratch that no other segment has.
///
/// # Safety
/// The conditions of the job hold.
unsafe fn run_long<J: ScratchBytes>(job: J, len: usize, cores: Cores, scratch: &CpuScratch) -> Result<J::Output> {
    // SAFETY: the caller's promise.
    unsafe { job.run(cores, &mut scratch.split_off(if cores == Cores::One { 0 } else { J::scratch_bytes(len) })?) }
}

// SAFETY: each segment is visited once, and together they cover the length.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write, F: Fn(SegmentPosition, R::Item) -> W::Item + Plain> OnCpu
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
                    let output = Shifted { inner: output, by };
                    return ForEach { len, input, output }.run(cores, &mut scratch.split_off(0)?);
                }
                copy(input, 0..len, output, by);
                Ok(())
            })
        }
    }
}

// SAFETY: each segment is visited once, and together they cover the length.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: BinaryOp<R::Item>> OnCpu
    for SegmentedReduce<O, R, W, F>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { offsets, input, output, init, op, .. }, scratch) = (self, &*scratch);
        // SAFETY: the positions of a segment are live, and its slot is its own.
        unsafe {
            each_segment(cores, offsets, move |segment, positions| {
                let (len, by) = (positions.len(), positions.start);
                let fold = if len > UNSHARED {
                    let input = Shifted { inner: input, by };
                    run_long(Reduce { len, input, init: Some(init), op }, len, cores, scratch)?
                } else {
                    positions.fold(init, |fold, i| op(fold, input.get(i)))
                };
                output.put(segment, fold);
                Ok(())
            })
        }
    }
}

// SAFETY: the other job does the same work.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: BinaryOp<R::Item>> OnCpu for ChunkReduce<R, W, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.with_offsets().run(cores, scratch) }
    }
}

// SAFETY: each segment is visited once, and together they cover the length.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: BinaryOp<R::Item>, const EXCLUSIVE: bool>
    OnCpu for SegmentedScan<O, R, W, F, EXCLUSIVE>
{
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let (Self { offsets, input, output, init, op, .. }, scratch) = (self, &*scratch);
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
                scan.in_one_go(None);
                Ok(())
            })
        }
    }
}
