//! Prefetch into L2, for kernels whose blocks wait for each other.

use super::Tuning;
use crate::range::Read;
use crate::thread::{self, intrinsics, max};

const CACHE_LINE: usize = 128;

/// Asks for a tile some way after `tile`, which another block will read.
///
/// Memory then stays busy while blocks wait for each other, and their own loads find the data in L2.
///
/// # Safety
/// Indices below `len` are live.
#[inline]
pub(super) unsafe fn prefetch_ahead<T: Tuning, R: Read>(input: &R, len: usize, tile: usize, tile_len: usize) {
    let tiles_ahead = T::PARAMETERS.prefetch_kib * 1024 / max(1, tile_len * R::FOOTPRINT.stored);
    let start = (tile + tiles_ahead) * tile_len;
    if T::PARAMETERS.prefetch_kib > 0 && start + tile_len <= len {
        // SAFETY: the tile lies below `len`.
        unsafe { prefetch_tile::<T, R>(input, start, tile_len) }
    }
}

/// Asks for the `tile_len` items from `start` on.
///
/// # Safety
/// Their indices are live.
#[inline]
pub(super) unsafe fn prefetch_tile<T: Tuning, R: Read>(input: &R, start: usize, tile_len: usize) {
    input.columns(start, |column| {
        let bytes = tile_len * column.item_bytes;
        for round in 0..bytes.div_ceil(T::THREADS * CACHE_LINE) {
            let offset = (round * T::THREADS + thread::index()) * CACHE_LINE;
            if offset < bytes {
                // SAFETY: the byte belongs to an item of the tile.
                unsafe { intrinsics::prefetch(column.item.add(offset)) }
            }
        }
    });
}
