//! A pass over a range in which the blocks of a grid take tiles in turn, for kernels that need no order.

use crate::range::Read;
use crate::thread::{self, Shape, Share, intrinsics};

/// Visits this thread's items, if the blocks have `threads` threads. Which items those are depends only on the grid.
///
/// # Safety
/// The whole warp calls it. Indices below `len` are live, and `shape` suits the input.
#[inline]
pub(super) unsafe fn each_own_item<R: Read>(
    input: &R,
    len: usize,
    shape: Shape,
    threads: usize,
    mut visit: impl FnMut(R::Item),
) {
    let (block, blocks, tile_len) =
        (intrinsics::block() as usize, intrinsics::blocks() as usize, threads * shape.items());
    let (full_tiles, mut tile) = (len / tile_len, block);
    // SAFETY: only indices below the length are read, and all lanes take the same tiles.
    unsafe {
        while tile < full_tiles {
            let share = Share::full(shape, tile * tile_len);
            let fetched = input.fetch(share);
            for k in share.slots() {
                if R::FOOTPRINT.looks_up {
                    // ptxas does not bring lanes together after a loop that can panic.
                    intrinsics::warp_barrier();
                }
                visit(input.item(&fetched, share, k));
            }
            tile += blocks;
        }
        let mut i = (full_tiles * tile_len).saturating_add(block * threads + thread::index());
        while i < len {
            visit(input.get(i));
            i = i.saturating_add(blocks * threads);
        }
    }
}

/// The same for closures that look things up, an item at a time. They mostly wait, so registers are better spent on
/// more warps than on more items.
///
/// # Safety
/// The whole warp calls it. Indices below `len` are live.
#[inline]
pub(super) unsafe fn each_own_lookup<R: Read>(input: &R, len: usize, threads: usize, mut visit: impl FnMut(R::Item)) {
    let mut start = intrinsics::block() as usize * threads;
    while start < len {
        // SAFETY: all lanes take the same turns, and only indices below the length are read.
        unsafe {
            intrinsics::warp_barrier();
            if thread::index() < len - start {
                visit(input.get(start + thread::index()));
            }
        }
        start = start.saturating_add(intrinsics::blocks() as usize * threads);
    }
}
