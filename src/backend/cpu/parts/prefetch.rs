//! Asks for memory before a loop reaches it. The hardware does so too, but starts afresh at each page.

use core::cell::RefCell;
use core::ops::Range;
use scramjet_kernels::range::{Address, Column, Raw, prefetch};

const CACHE_LINE: usize = 64;
/// Items between two requests.
const STRETCH: usize = 128;
const AHEAD_BYTES: usize = 4096;
/// Less than this is likely to be in the core's cache already.
const COLD_BYTES: usize = 4 << 20;
/// Of a larger item a closure may well read only a part.
const LARGEST_ITEM: usize = 32;

/// Some indices of a pass, cut into stretches.
///
/// It is no `Iterator`, whose methods would be compiled again for each closure in a range.
pub struct Stretches {
    indices: Range<usize>,
    len: usize,
}

impl Stretches {
    /// Of a pass over `len` items in all.
    #[inline]
    pub fn new(indices: Range<usize>, len: usize) -> Self {
        Self { indices, len }
    }

    /// Gives the next stretch, and asks for a later one of `range`.
    #[inline]
    pub fn next<R: Raw>(&mut self, range: R) -> Option<Range<usize>> {
        let is_cold = cfg!(target_arch = "x86_64") && self.len.saturating_mul(R::FOOTPRINT.stored) >= COLD_BYTES;
        let start = self.indices.start;
        if is_cold {
            range.columns(start, ask_ahead);
        }
        self.indices.start += self.indices.len().min(if is_cold { STRETCH } else { usize::MAX });
        (start < self.indices.start).then_some(start..self.indices.start)
    }
}

#[inline]
fn ask_ahead(Column { item, item_bytes, is_sparse }: Column) {
    if item_bytes <= LARGEST_ITEM && !is_sparse {
        (0..STRETCH * item_bytes / CACHE_LINE).for_each(|k| prefetch(item.wrapping_add(AHEAD_BYTES + k * CACHE_LINE)));
    }
}

/// A column of memory that is written in so many places at once that no hardware prefetcher follows them.
#[derive(Clone, Copy)]
pub struct ColdColumn {
    first: Address<u8>,
    item_bytes: usize,
}

impl ColdColumn {
    /// The first 12 columns of `range` that take memory, and their number.
    pub fn all_of(range: impl Raw) -> ([Self; 12], usize) {
        let found = RefCell::new(([Self { first: Address::new(core::ptr::null_mut()), item_bytes: 0 }; 12], 0));
        range.columns(0, |Column { item, item_bytes, .. }| {
            let (columns, count) = &mut *found.borrow_mut();
            if item_bytes > 0 && *count < columns.len() {
                columns[*count] = Self { first: Address::new(item.cast_mut()), item_bytes };
                *count += 1;
            }
        });
        found.into_inner()
    }

    /// Asks for the cache line after that of item `i`.
    #[inline]
    pub fn prefetch_after(&self, i: usize) {
        prefetch(self.first.at(i.wrapping_mul(self.item_bytes)).wrapping_add(CACHE_LINE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use scramjet_kernels::range::Memory;

    #[test]
    fn stretches_cover_their_indices_in_order() {
        let range = Memory::<u32>::new(core::ptr::null_mut());
        for len in [1000, usize::MAX] {
            for indices in [7..7, 0..1, 3..3 + STRETCH, 5..1000, len - 300..len] {
                let mut stretches = Stretches::new(indices.clone(), len);
                assert!(core::iter::from_fn(|| stretches.next(range)).flatten().eq(indices));
            }
        }
    }
}
