//! For-each: independent pieces.

use super::parts::parallel_for::parallel_for;
use super::parts::prefetch::Stretches;
use super::{Cores, CpuScratch, OnCpu, copy};
use crate::Result;
use crate::primitive::{ForEach, Gather};
use core::mem::MaybeUninit;
use core::ops::{ControlFlow, Range};
use scramjet_kernels::integer::Integer;
use scramjet_kernels::range::{Read, Write, Zip};

/// Items that are all read before any is written. LLVM does not vectorise a plain loop whose output is its input.
const BATCH: usize = 16;
/// Larger items gain nothing from batches.
const BATCHED_BYTES: usize = 8;

impl<R: Read, W: Write<Item = R::Item>> OnCpu for ForEach<R, W> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let Self { len, input, output } = self;
        parallel_for(cores, len, 1, &move |indices| {
            let mut stretches = Stretches::new(indices, len);
            while let Some(stretch) = stretches.next(Zip((input, output))) {
                // SAFETY: the pieces are live and disjoint.
                unsafe { transfer(input, output, stretch) };
            }
            ControlFlow::Continue(())
        });
        Ok(())
    }
}

impl<R: Read, I: Read<Item: Integer>, W: Write<Item = R::Item>> OnCpu for Gather<R, I, W> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, input, output } = self;
        // SAFETY: the job's conditions.
        unsafe { ForEach { len, input, output }.run(cores, scratch) }
    }
}

/// # Safety
/// The indices are live, and this thread's alone in `output`.
#[inline]
unsafe fn transfer<R: Read, W: Write<Item = R::Item>>(input: R, output: W, indices: Range<usize>) {
    let mut start = indices.start;
    // SAFETY: every index is one of `indices`, and a batch is filled before it is read.
    unsafe {
        if const { size_of::<R::Item>() != 0 && size_of::<R::Item>() <= BATCHED_BYTES } {
            while indices.end - start >= BATCH {
                let mut batch = [MaybeUninit::uninit(); BATCH];
                for (k, item) in batch.iter_mut().enumerate() {
                    item.write(input.get(start + k));
                }
                for (k, item) in batch.iter().enumerate() {
                    output.put(start + k, item.assume_init());
                }
                start += BATCH;
            }
        }
        copy(input, start..indices.end, output, start);
    }
}
