//! The least items: one launch for the pieces of all segments, and another for their results if a segment has several.

use super::*;
use crate::primitive::Least;
use scramjet_kernels::kernel::least::{self, Number, Pieces};

/// The items in a tile of words.
const GRAIN: usize = 4096;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<O: Read<Item: Integer>, R: Read, F: Fn(R::Item) -> K + Plain, K: Number, W: Write<Item = R::Item>> OnGpu
    for Least<O, R, F, W>
{
    type Tuning = least::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        let Self { input, key, output, .. } = self;
        let pieces = self.pieces(steps.device.multiprocessors * T::PARAMETERS.resident_blocks, GRAIN);
        // SAFETY: the job's conditions are the kernel's. The second launch reads only slots that the first has written.
        unsafe {
            if pieces.parts == 1 {
                return steps.launch(least::Least { pieces, input, key, output, tuning }, pieces.count());
            }
            let results = Memory(steps.uninit(pieces.count() * pieces.k));
            steps.launch(least::Least { pieces, input, key, output: results, tuning }, pieces.count());
            let pieces = Pieces { are_results: true, ..pieces };
            steps.launch(least::Least { pieces, input: results, key, output, tuning }, pieces.count())
        }
    }
}
