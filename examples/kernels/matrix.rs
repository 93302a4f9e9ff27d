//! The shape of a matrix that is cut into square tiles.

use scramjet::block::Block;
use scramjet::{Error, Grid, Result};

/// The side of a tile.
pub const SIDE: u32 = 32;
/// A block has this many rows of threads, so each thread takes several items of a tile.
pub const ROWS: u32 = 8;

/// A GPU takes several instructions for each step with a 64-bit index, and these kernels do little else.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: u32,
    pub columns: u32,
}

impl Shape {
    pub fn new(rows: usize, columns: usize) -> Result<Self> {
        match i32::try_from(rows.max(1).saturating_mul(columns.max(1))) {
            Ok(_) => Ok(Self { rows: rows as u32, columns: columns as u32 }),
            Err(_) => Err(Error::invalid_argument("a matrix must have fewer than 2^31 items")),
        }
    }

    /// A block for each tile.
    pub fn grid(self) -> Grid {
        Grid::new((self.columns.div_ceil(SIDE), self.rows.div_ceil(SIDE)), (SIDE, ROWS))
    }

    /// Refuses an input or an output of another length. The kernels then need not check each index.
    pub fn check(self, lengths: [usize; 2]) -> Result<()> {
        let items = (self.rows * self.columns) as usize;
        if lengths == [items; 2] {
            Ok(())
        } else {
            Err(Error::invalid_argument(format!("the matrix has {items} items, but the vectors have {lengths:?}")))
        }
    }
}

/// The x and y of a thread in its block, and those of the first item of the block's tile.
#[inline]
pub fn position(block: &Block) -> ([u32; 2], [u32; 2]) {
    block.assert_threads((SIDE, ROWS));
    let ([x, y, _], [left, top, _]) = (block.thread_3d(), block.index_3d());
    ([x as u32, y as u32], [left as u32 * SIDE, top as u32 * SIDE])
}
