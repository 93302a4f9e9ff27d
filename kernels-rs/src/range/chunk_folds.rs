//! Short segments of one size, each folded by the thread that reads it.

use super::{Lookup, Raw, Read};
use crate::Operator;
use crate::thread::{Footprint, Shape, Share, intrinsics, max};

/// The most items that one step of a fold takes.
const MOST_ITEMS: usize = 8;
const PREFETCH_BYTES: usize = 8 << 20;

/// Item `i` is the fold of `init` and the `size` inner items from `i * size` on, or as many as are left.
///
/// It uses wide loads, and so is only for kernels.
#[derive(Clone, Copy)]
pub struct ChunkFolds<R: Raw, F> {
    /// The inner range.
    pub inner: R,
    /// Its length.
    pub len: usize,
    /// The number of items in a chunk.
    pub size: usize,
    /// What each fold starts from.
    pub init: R::Item,
    /// The operator.
    pub op: F,
}

impl<R: Raw, F> ChunkFolds<R, F> {
    /// One run, as wide as a load.
    const STEP: Shape = Shape { rounds: 1, ..Shape::wide(R::FOOTPRINT, 64, MOST_ITEMS) };
    const AHEAD: usize = PREFETCH_BYTES / max(1, R::FOOTPRINT.stored);
}

// SAFETY: the footprint is that of an item, nothing is fetched for it, and no columns are visited.
unsafe impl<R: Raw, F: Operator<R::Item>> Raw for ChunkFolds<R, F> {
    type Item = R::Item;
    const FOOTPRINT: Footprint = Footprint::computed::<R::Item>();
}

impl<R: Read, F: Operator<R::Item>> Lookup for ChunkFolds<R, F> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> R::Item {
        let (mut next, mut fold) = (i * self.size, self.init);
        let end = next + self.size.min(self.len - next);
        // SAFETY: the items of a live chunk are live, and the shape was made for the inner range.
        unsafe {
            // A thread has few loads in flight, so it asks for the chunk of one that starts later.
            if self.len - next > Self::AHEAD {
                self.inner.columns(next + Self::AHEAD, |column| intrinsics::prefetch(column.item));
            }
            while Self::STEP.width > 1 && end - next >= Self::STEP.width {
                let share = Share::alone(Self::STEP, next);
                let fetched = self.inner.fetch(share);
                for k in share.slots() {
                    fold = (self.op)(fold, self.inner.item(&fetched, share, k));
                }
                next += Self::STEP.width;
            }
            (next..end).fold(fold, |fold, index| (self.op)(fold, self.inner.get(index)))
        }
    }
}
