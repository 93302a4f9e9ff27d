//! For-each: independent pieces.

use super::*;
use crate::primitive::ForEach;
use core::mem::MaybeUninit;

/// Items that are all read before any is written. LLVM does not vectorise a plain loop whose output is its input.
const BATCH: usize = 16;
/// Larger items gain nothing from batches.
const BATCHED_BYTES: usize = 8;

// SAFETY: the pieces cover the length.
unsafe impl<R: Read, W: Write<Item = R::Item>> OnCpu for ForEach<R, W> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let Self { len, input, output } = self;
        parallel_for(cores, len, 1, &move |indices| {
            let mut stretches = Stretches::new(indices, len);
            while let Some(stretch) = stretches.next(Zip((input, output))) {
                // SAFETY: the pieces are live and disjoint.
                unsafe { transfer(input, output, stretch) };
            }
        });
        Ok(())
    }
}

/// # Safety
/// The indices are live, and this thread's alone in `output`.
#[inline]
unsafe fn transfer<R: Read, W: Write<Item = R::Item>>(input: R, output: W, indices: Range<usize>) {
    let mut start = indices.start;
    // SAFETY: every index is one of `indices`, and a batch is filled before it is read.
    unsafe {
        if const { R::IS_NESTED } {
            return input.fold(indices, (), |(), item| {
                output.put(start, item);
                start += 1;
            });
        }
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
