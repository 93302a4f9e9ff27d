//! A transpose through a tile of shared memory, so that both the reads and the writes of a warp are adjacent.

use super::matrix::{ROWS, SIDE, Shape, position};
use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Result, launch};
use std::array::from_fn;

/// With one more item in each row, a column of the tile lies in 32 different banks.
const PITCH: u32 = SIDE + 1;

/// Writes the columns of a matrix as the rows of `out`.
pub fn transpose<P: Policy>(
    on: &P,
    matrix: View<u32, P::Space>,
    shape @ Shape { rows, columns }: Shape,
    out: &mut Vector<u32, P::Space>,
) -> Result<()> {
    shape.check([matrix.len(), out.len()])?;
    let out = Global::new(on, out)?;
    // SAFETY: the barrier parts the writes of the whole tile from its reads, and each item of `out` has one thread.
    // Each row and column that is used lies in the matrix.
    unsafe {
        launch(on, shape.grid(), move |block| {
            let (([x, y], [left, top]), matrix, out) = (position(block), &matrix[..], block.as_mut_ptr(out));
            let tile = block.shared::<u32, { (SIDE * PITCH) as usize }>();
            // All loads are issued before the first is waited for. Those beyond the edge read the edge.
            let items: [u32; (SIDE / ROWS) as usize] = from_fn(|k| {
                let (row, column) = ((top + y + k as u32 * ROWS).min(rows - 1), (left + x).min(columns - 1));
                *matrix.get_unchecked((row * columns + column) as usize)
            });
            for (k, item) in (0..).zip(items) {
                tile.set(((y + k * ROWS) * PITCH + x) as usize, item);
            }
            block.barrier();
            for k in 0..SIDE / ROWS {
                let (row, column) = (top + x, left + y + k * ROWS);
                if row < rows && column < columns {
                    *out.add((column * rows + row) as usize) = tile.get((x * PITCH + y + k * ROWS) as usize);
                }
            }
        })
    }
}
