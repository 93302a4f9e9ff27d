//! Binary search: through a tree of samples where one long row has many needles, and otherwise row by row.

use super::{Call, OnGpu, scratch};
use crate::Result;
use crate::primitive::Search;
use scramjet_kernels::Plain;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::kernel::sample_tree::{SampleTree, Tree};
use scramjet_kernels::kernel::search_rows::{self, Rows, SearchRows};
use scramjet_kernels::kernel::search_tree::SearchTree;
use scramjet_kernels::range::{Memory, Read, Write};

impl<S, N, F, W> OnGpu for Search<S, N, F, W>
where
    S: Read,
    N: Read,
    F: Fn(S::Item, N::Item) -> bool + Plain,
    W: Write<Item = (usize, N::Item)>,
{
    type Tuning = search_rows::DefaultTuning;

    unsafe fn enqueue_tuned<O, T: Tuning>(self, call: &mut impl Call, _: O, tuning: T) -> Result<()> {
        let Self { rows: rows @ Rows { sorted, len, needles, width, before, .. }, output } = self;
        if rows.count == 0 || width == 0 {
            return Ok(());
        }
        if const { SearchTree::<S, N, F, W, T>::SUITS }
            && let (1, Some(outline)) = (rows.count, SearchTree::<S, N, F, W, T>::outline(len, width))
        {
            let tree = Tree { outline, samples: Memory(scratch::uninit(call, outline.slots())?) };
            let search = SearchTree { sorted, len, needles, count: width, before, output, tree, tuning };
            // SAFETY: the job's conditions are the kernels', and the tree is made for these lengths.
            return unsafe {
                call.launch(
                    SampleTree { len, sorted, tree },
                    SampleTree::<S>::blocks(outline, call.multiprocessors()),
                )?;
                call.launch(search, search.blocks(call.multiprocessors()))
            };
        }
        let search = SearchRows::<S, N, F, W, T>::new(rows, output, call.multiprocessors());
        // SAFETY: the job's conditions are the kernel's.
        unsafe { call.launch(search, search.blocks()) }
    }
}
