//! A stable merge sort of the items that the threads of a warp or a block hold.

use super::{Block, Shared, Warp};
use crate::Plain;
use scramjet_kernels::thread::LANES;
use scramjet_kernels::thread::path::Path;

impl Block {
    /// Sorts the items of all threads by `less`, so that the first thread has the first `N`. Equal items keep their
    /// order.
    ///
    /// `scratch` has room for `N` items of each thread. The sort includes barriers, and ends with one. If `less` is no
    /// order, items may be lost and others repeated.
    ///
    /// ```
    /// # use scramjet::{Grid, block::Global, launch, prelude::*};
    /// let mut sorted = [0; 6];
    /// let (items, out) = ([5, 2, 6, 1, 4, 3], Global::new(&Par, &mut sorted)?);
    /// // SAFETY: all threads come to the sort, and each writes its own items.
    /// unsafe {
    ///     launch(&Par, Grid::new(1, 3), move |block| {
    ///         let mut own: [i32; 2] = block.load(items.as_slice().into_range(), 0..6, 0);
    ///         block.sort(&mut own, block.shared::<i32, 6>(), op::less);
    ///         block.store(out, 0..6, own);
    ///     })
    /// }?;
    /// assert_eq!(sorted, [1, 2, 3, 4, 5, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `scratch` is too short.
    #[doc(alias = "cub::BlockMergeSort", alias = "cub::BlockRadixSort")]
    #[track_caller]
    #[inline]
    pub fn sort<T: Plain, const N: usize>(&self, items: &mut [T; N], scratch: Shared<T>, less: impl Fn(T, T) -> bool) {
        Team::Block(self).sort(items, scratch, less);
    }
}

impl Warp<'_> {
    /// As [`Block::sort`], among the lanes. `scratch` is the whole block's, and each warp uses its own threads' part.
    #[doc(alias = "cub::WarpMergeSort")]
    #[track_caller]
    #[inline]
    pub fn sort<T: Plain, const N: usize>(self, items: &mut [T; N], scratch: Shared<T>, less: impl Fn(T, T) -> bool) {
        Team::Warp(self).sort(items, scratch, less);
    }
}

/// The threads that sort together.
#[derive(Clone, Copy)]
enum Team<'b> {
    Block(&'b Block),
    Warp(Warp<'b>),
}

impl Team<'_> {
    #[track_caller]
    #[inline]
    fn wait(self) {
        match self {
            Self::Block(block) => block.barrier(),
            Self::Warp(warp) => warp.sync(),
        }
    }

    #[track_caller]
    #[inline]
    fn sort<T: Plain, const N: usize>(self, items: &mut [T; N], scratch: Shared<T>, less: impl Fn(T, T) -> bool) {
        let (leader, rank, size) = match self {
            Self::Block(block) => (0, block.thread(), block.threads()),
            Self::Warp(warp) => (warp.index() * LANES, warp.lane(), warp.lanes()),
        };
        assert!((leader + size) * N <= scratch.len(), "the scratch of a sort needs room for the items of all threads");
        sort_own(items, &less);
        // Each run is that of so many threads.
        let mut width = 1;
        while width < size {
            for (k, &item) in items.iter().enumerate() {
                scratch.set((leader + rank) * N + k, item);
            }
            self.wait();
            let first = rank & !(2 * width - 1);
            let bound = |runs: usize| (leader + size.min(first + runs * width)) * N;
            *items = merged(scratch, [bound(0), bound(1), bound(2)], (rank - first) * N, &less);
            self.wait();
            width *= 2;
        }
    }
}

/// Swaps of neighbours keep equal items in order, and their indices are constants.
#[inline]
fn sort_own<T: Plain, const N: usize>(items: &mut [T; N], less: impl Fn(T, T) -> bool) {
    for round in 0..N {
        for k in 1..N {
            if k % 2 != round % 2 && less(items[k], items[k - 1]) {
                items.swap(k - 1, k);
            }
        }
    }
}

/// The items from `diagonal` on of the merge of two adjacent runs.
#[inline]
fn merged<T: Plain, const N: usize>(
    runs: Shared<T>,
    [start, middle, end]: [usize; 3],
    diagonal: usize,
    less: impl Fn(T, T) -> bool,
) -> [T; N] {
    let from = |first: usize| move |i: usize| runs.get(first + i);
    let path = Path { left: from(start), left_len: middle - start, right: from(middle), right_len: end - middle, less };
    let split = path.merge_split(diagonal);
    let (mut left, mut right) = (start + split, middle + (diagonal - split));
    core::array::from_fn(|_| {
        let takes_right = left == middle || (right < end && (path.less)(runs.get(right), runs.get(left)));
        let item = runs.get(if takes_right { right } else { left });
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
        item
    })
}
