//! Memory that a queue has freed, and can hand out again at once, since its work runs in order.
//!
//! A loop then asks the driver for nothing, and gets the same addresses in each round.

use crate::base::limits::ALIGNMENT;
use core::alloc::Layout;
use core::ptr::NonNull;
use std::collections::BTreeMap;

/// Work on more than this takes so long that going to the driver does not matter.
const LARGEST_BLOCK: usize = 64 << 20;
const MOST_BYTES: usize = 256 << 20;
/// Sizes are rounded up to this many significant bits, so that blocks fit requests that differ a little.
const SIZE_BITS: u32 = 4;

#[derive(Default)]
pub struct Cache {
    /// By size and alignment.
    blocks: BTreeMap<(usize, usize), Vec<NonNull<u8>>>,
    bytes: usize,
}

impl Cache {
    /// The layout of the block that serves a request.
    pub fn block_for(request: Layout) -> Layout {
        let grain = (request.size().next_power_of_two() >> SIZE_BITS).max(ALIGNMENT);
        let size =
            if request.size() <= LARGEST_BLOCK { request.size().next_multiple_of(grain) } else { request.size() };
        Layout::from_size_align(size, request.align().max(ALIGNMENT)).unwrap_or(request)
    }

    pub fn take(&mut self, block: Layout) -> Option<NonNull<u8>> {
        self.blocks.get_mut(&(block.size(), block.align()))?.pop().inspect(|_| self.bytes -= block.size())
    }

    pub fn put(&mut self, first: NonNull<u8>, block: Layout) {
        self.blocks.entry((block.size(), block.align())).or_default().push(first);
        self.bytes += block.size();
    }

    /// Whether [`shed`](Self::shed) has something to give.
    pub fn is_over_full(&self) -> bool {
        self.bytes > MOST_BYTES || self.blocks.last_key_value().is_some_and(|(&(size, _), _)| size > LARGEST_BLOCK)
    }

    /// Takes out `all` blocks, or else the largest until it is not over full.
    pub fn shed(&mut self, all: bool) -> Vec<(NonNull<u8>, Layout)> {
        let mut shed = Vec::new();
        while (all || self.is_over_full())
            && let Some(((size, align), blocks)) = self.blocks.pop_last()
        {
            self.bytes -= size * blocks.len();
            let layout = Layout::from_size_align(size, align).expect("it was a layout");
            shed.extend(blocks.into_iter().map(|first| (first, layout)));
        }
        shed
    }
}
