//! A step of diffusion. A block reads its tile and the ring around it once, and each cell then finds its neighbours
//! there.

use super::matrix::{ROWS, SIDE, Shape, position};
use scramjet::block::Global;
use scramjet::prelude::*;
use scramjet::{Result, launch};
use std::array::from_fn;

const THREADS: u32 = SIDE * ROWS;
/// The side of a tile with its ring.
const OUTER: u32 = SIDE + 2;
const CELLS: u32 = OUTER * OUTER;
const EACH: usize = CELLS.div_ceil(THREADS) as usize;

/// Writes the mean of each cell's four neighbours. One beyond the edge is the cell itself.
pub fn stencil<P: Policy>(
    on: &P,
    field: View<f32, P::Space>,
    shape @ Shape { rows, columns }: Shape,
    out: &mut Vector<f32, P::Space>,
) -> Result<()> {
    shape.check([field.len(), out.len()])?;
    let out = Global::new(on, out)?;
    // SAFETY: the barrier parts the writes of the whole tile from its reads, and each item of `out` has one thread.
    // Each row and column that is used lies in the matrix.
    unsafe {
        launch(on, shape.grid(), move |block| {
            let (([x, y], [left, top]), field, out) = (position(block), &field[..], block.as_mut_ptr(out));
            let (tile, thread) = (block.shared::<f32, { EACH * THREADS as usize }>(), y * SIDE + x);
            // All loads are issued before the first is waited for.
            let cells: [f32; EACH] = from_fn(|k| {
                let cell = (thread + k as u32 * THREADS).min(CELLS - 1);
                let (row, column) = ((top + cell / OUTER).max(1).min(rows), (left + cell % OUTER).max(1).min(columns));
                *field.get_unchecked(((row - 1) * columns + column - 1) as usize)
            });
            for (k, cell) in (0..).zip(cells) {
                tile.set((thread + k * THREADS) as usize, cell);
            }
            block.barrier();
            for k in 0..SIDE / ROWS {
                let (row, column, at) = (top + y + k * ROWS, left + x, (y + k * ROWS + 1) * OUTER + x + 1);
                let [a, b, c, d] = [at - 1, at + 1, at - OUTER, at + OUTER].map(|at| tile.get(at as usize));
                if row < rows && column < columns {
                    *out.add((row * columns + column) as usize) = 0.25 * ((a + b) + (c + d));
                }
            }
        })
    }
}
