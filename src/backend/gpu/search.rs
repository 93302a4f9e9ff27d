//! Binary search: through a tree of samples where one long row has many needles, and otherwise row by row.

use super::*;
use crate::base::portions::sole_allowance;
use crate::primitive::Search;
use scramjet_kernels::kernel::sample_tree::{SampleTree, Tree};
use scramjet_kernels::kernel::search_rows::{self, Rows, SearchRows};
use scramjet_kernels::kernel::search_tree::SearchTree;

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<S, N, F, W> OnGpu for Search<S, N, F, W>
where
    S: Read,
    N: Read,
    F: Fn(S::Item, N::Item) -> bool + Plain,
    W: Write<Item = (usize, N::Item)>,
{
    type Tuning = search_rows::DefaultTuning;

    unsafe fn record<O, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: O, tuning: T) {
        let Self { rows: rows @ Rows { sorted, len, needles, width, before, .. }, output } = self;
        if rows.count == 0 || width == 0 {
            return;
        }
        if const { SearchTree::<S, N, F, W, T>::SUITS }
            && let (1, Some(outline)) = (rows.count, SearchTree::<S, N, F, W, T>::outline(len, width, sole_allowance))
        {
            let tree = Tree { outline, samples: Memory(steps.uninit(outline.slots())) };
            let (blocks, batch) = SearchTree::<S, N, F, W, T>::grid(width, steps.device.multiprocessors);
            let search = SearchTree { sorted, len, needles, count: width, batch, before, output, tree, tuning };
            // SAFETY: the job's conditions are the kernels', and the tree is made for these lengths.
            return unsafe {
                steps.launch(
                    SampleTree { len, sorted, tree },
                    SampleTree::<S>::blocks(outline, steps.device.multiprocessors),
                );
                steps.launch(search, blocks)
            };
        }
        let search = SearchRows::<S, N, F, W, T>::new(rows, output, steps.device.multiprocessors);
        // SAFETY: the job's conditions are the kernel's.
        unsafe { steps.launch(search, search.blocks()) }
    }
}
