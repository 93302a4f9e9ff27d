//! A step of diffusion. A block reads its tile and the ring around it once, and each cell then finds its neighbours there.

use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch};
use std::array::from_fn;

const SIDE: usize = 32;
const ROWS: usize = 8;
const THREADS: usize = SIDE * ROWS;
/// The side of a tile with its ring.
const OUTER: usize = SIDE + 2;
const CELLS: usize = OUTER * OUTER;

/// Writes the mean of each cell's four neighbours. One beyond the edge is the cell itself.
pub fn stencil<P: Policy>(
    on: &P,
    field: View<f32, P::Space>,
    (rows, columns): (usize, usize),
    out: &mut Vector<f32, P::Space>,
) -> Result<()> {
    let (grid, out) = (Grid::new((columns.div_ceil(SIDE), rows.div_ceil(SIDE)), (SIDE, ROWS)), Global::new(on, out)?);
    // SAFETY: the barrier parts the writes of the whole tile from its reads, and each item of `out` has one thread.
    unsafe {
        launch(on, grid, move |block| {
            let (tile, [x, y, _]) = (block.shared::<f32, { CELLS.next_multiple_of(THREADS) }>(), block.thread_3d());
            let [left, top, _] = block.index_3d().map(|index| index * SIDE);
            // All loads are issued before the first is waited for.
            let cells: [f32; CELLS.div_ceil(THREADS)] = from_fn(|k| {
                let cell = (block.thread() + k * THREADS).min(CELLS - 1);
                let (row, column) = ((top + cell / OUTER).clamp(1, rows), (left + cell % OUTER).clamp(1, columns));
                field[(row - 1) * columns + column - 1]
            });
            for (k, cell) in cells.into_iter().enumerate() {
                tile.set(block.thread() + k * THREADS, cell);
            }
            block.barrier();
            for k in 0..SIDE / ROWS {
                let (row, column, at) = (top + y + k * ROWS, left + x, (y + k * ROWS + 1) * OUTER + x + 1);
                let sum = (tile.get(at - 1) + tile.get(at + 1)) + (tile.get(at - OUTER) + tile.get(at + OUTER));
                if row < rows && column < columns {
                    block.write(out, row * columns + column, 0.25 * sum);
                }
            }
        })
    }
}
