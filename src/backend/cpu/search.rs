//! Binary search: independent needles, a few at a time so that their cache misses overlap.

use super::*;
use crate::primitive::Search;
use scramjet_kernels::kernel::search_rows::Rows;
use scramjet_kernels::thread::search::advance;
use scramjet_kernels::thread::{Items, min};

const MOST_IN_FLIGHT: usize = 8;

// SAFETY: the pieces cover the needles, and each search stays inside its row.
unsafe impl<S: Read, N: Read, F: Compare<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>> OnCpu
    for Search<S, N, F, W>
{
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<()> {
        let Rows { count, len, width, .. } = self.rows;
        let steps = 1 + len.checked_ilog2().unwrap_or(0) as usize;
        parallel_for(cores, count * width, steps, &move |mut indices| {
            while !indices.is_empty() {
                let row = indices.start / width;
                let end = indices.end.min((row + 1) * width);
                // SAFETY: the pieces are live and disjoint.
                unsafe { self.search_row(row, indices.start..end) };
                indices.start = end;
            }
        });
        Ok(())
    }
}

impl<S: Read, N: Read, F: Compare<S::Item, N::Item>, W: Write<Item = (usize, N::Item)>> Search<S, N, F, W> {
    const IN_FLIGHT: usize = min(MOST_IN_FLIGHT, Items::<N::Item>::CAPACITY);

    /// # Safety
    /// These indices of the output belong to `row`, and are this thread's alone.
    #[inline]
    unsafe fn search_row(self, row: usize, mut indices: Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe {
            while indices.len() >= Self::IN_FLIGHT {
                self.search_together(row, indices.start, Self::IN_FLIGHT);
                indices.start += Self::IN_FLIGHT;
            }
            indices.for_each(|i| self.search_together(row, i, 1));
        }
    }

    /// # Safety
    /// As for [`search_row`](Self::search_row), of `count` indices from `first` on: at most `IN_FLIGHT`.
    #[inline(always)]
    unsafe fn search_together(&self, row: usize, first: usize, count: usize) {
        let Rows { sorted, len, needles, width, shares_needles, before, .. } = &self.rows;
        let (start, first_needle) = (row * len, if *shares_needles { first - row * width } else { first });
        let (mut held, mut positions) = (Items::new(), Items::new());
        // SAFETY: the caller's promise, and each search stays inside the row.
        unsafe {
            for k in 0..count {
                held.set(k, needles.get(first_needle + k));
                positions.set(k, start);
            }
            advance(&mut positions, count, *len, |k, i| before(sorted.get(i), held.get(k)));
            for k in 0..count {
                self.output.put(first + k, (positions.get(k) - start, held.get(k)));
            }
        }
    }
}
