//! A transpose through a tile of shared memory, so that both the reads and the writes of a warp are adjacent.

use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch};
use std::array::from_fn;

const SIDE: usize = 32;
/// A block has this many rows of threads, so each thread takes several items.
const ROWS: usize = 8;
const EACH: usize = SIDE / ROWS;
/// With one more item in each row, a column of the tile lies in 32 different banks.
const PITCH: usize = SIDE + 1;

/// Writes the columns of a matrix of `rows` rows as the rows of `out`.
pub fn transpose<P: Policy>(
    on: &P,
    matrix: View<u32, P::Space>,
    (rows, columns): (usize, usize),
    out: &mut Vector<u32, P::Space>,
) -> Result<()> {
    let (grid, out) = (Grid::new((columns.div_ceil(SIDE), rows.div_ceil(SIDE)), (SIDE, ROWS)), Global::new(on, out)?);
    // SAFETY: the barrier parts the writes of the whole tile from its reads, and each item of `out` has one thread.
    unsafe {
        launch(on, grid, move |block| {
            let (tile, [x, y, _]) = (block.shared::<u32, { SIDE * PITCH }>(), block.thread_3d());
            let [left, top, _] = block.index_3d().map(|index| index * SIDE);
            let items: [u32; EACH] = from_fn(|k| {
                let (row, column) = (top + y + k * ROWS, left + x);
                if row < rows && column < columns { matrix[row * columns + column] } else { 0 }
            });
            for (k, item) in items.into_iter().enumerate() {
                tile.set((y + k * ROWS) * PITCH + x, item);
            }
            block.barrier();
            for k in 0..EACH {
                let (row, column) = (top + x, left + y + k * ROWS);
                if row < rows && column < columns {
                    block.write(out, column * rows + row, tile.get(x * PITCH + y + k * ROWS));
                }
            }
        })
    }
}
