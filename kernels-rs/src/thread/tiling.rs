//! How a range is divided into tiles for a kernel with a look-back.

use super::{Shape, Share, max};

/// Full tiles, and then short ones for the rest.
///
/// Only short tiles check their slots against the length. That code is a quarter of the size that it would be for a
/// full tile, so it costs little build time and no registers.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// The shape of a full tile.
    pub shape: Shape,
    /// Threads in a block.
    pub threads: usize,
    /// Whether there are full tiles at all.
    pub has_full: bool,
    /// Whether there are none in a range that takes no more than [`MOST_SHORT`](Self::MOST_SHORT) short ones.
    pub spreads: bool,
}

impl Tiling {
    /// The most short tiles beside full ones.
    pub const MOST_AT_END: usize = 8;
    /// The most short tiles where there can be full ones.
    pub const MOST_SHORT: usize = 128;

    /// The size of the least grid, which has a block for each short tile.
    #[inline]
    pub const fn least_blocks(self) -> usize {
        if self.spreads { Self::MOST_SHORT } else { Self::MOST_AT_END }
    }

    /// Items in a full tile.
    #[inline]
    pub const fn full_len(self) -> usize {
        self.threads * self.shape.items()
    }

    /// The most items in a short tile.
    #[inline]
    pub const fn short_len(self) -> usize {
        self.threads * self.shape.short().items()
    }

    /// The number of tiles of `len` items, of which the last `held` must lie in short tiles: at least one.
    #[inline]
    pub fn tiles(self, len: usize, held: usize) -> usize {
        let full = self.full_tiles(len, held);
        max(1, full + (len - full * self.full_len()).div_ceil(self.short_len()))
    }

    /// How many of those tiles are full.
    #[inline]
    pub fn full_tiles(self, len: usize, held: usize) -> usize {
        if self.has_full && !(self.spreads && len <= Self::MOST_SHORT * self.short_len()) {
            (len - held) / self.full_len()
        } else {
            0
        }
    }

    /// This thread's part of a full tile.
    #[inline]
    pub fn full(self, tile: usize) -> Share {
        Share::full(self.shape, tile * self.full_len())
    }

    /// This thread's part of a tile after the `full` ones, and the number of items in that tile.
    #[inline]
    pub fn short(self, len: usize, full: usize, tile: usize) -> (Share, usize) {
        let start = full * self.full_len() + (tile - full) * self.short_len();
        let count = self.short_len().min(len - start);
        (Share::full(self.shape.short(), start).truncated(count), count)
    }
}
