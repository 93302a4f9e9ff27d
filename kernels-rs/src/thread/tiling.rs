//! How a range is cut into tiles for a kernel with a block for each tile.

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
}

/// One thread's part of one tile.
pub enum Part {
    /// Of a full tile.
    Full(Share),
    /// Of a short tile, and the number of items in that.
    Short(Share, usize),
}

impl Shape {
    /// The shape of short tiles.
    #[inline]
    pub const fn short(self) -> Self {
        Self { rounds: max(1, self.rounds / 4), ..self }
    }
}

impl Tiling {
    /// Items in a full tile.
    #[inline]
    pub const fn full_len(self) -> usize {
        self.threads * self.shape.items()
    }

    #[inline]
    const fn short_len(self) -> usize {
        self.threads * self.shape.short().items()
    }

    /// The number of tiles of `len` items, of which the last `held` must lie in short tiles: at least one.
    #[inline]
    pub fn tiles(self, len: usize, held: usize) -> usize {
        let full = (len - held) / self.full_len();
        max(1, full + (len - full * self.full_len()).div_ceil(self.short_len()))
    }

    /// This thread's part of one of those tiles.
    #[inline]
    pub fn part(self, len: usize, held: usize, tile: usize) -> Part {
        let full = (len - held) / self.full_len();
        if tile < full {
            return Part::Full(Share::full(self.shape, tile * self.full_len()));
        }
        let start = full * self.full_len() + (tile - full) * self.short_len();
        let count = self.short_len().min(len - start);
        Part::Short(Share::full(self.shape.short(), start).cut(count), count)
    }
}
