//! The softmax of each row in one pass. A block holds its row in registers, between a reduction for the greatest score
//! and one for the sum.

use scramjet::block::{Global, approx};
use scramjet::prelude::*;
use scramjet::{Error, Grid, Result, launch};
use std::array::from_fn;
use std::f32::consts::LOG2_E;

/// Each thread holds `WIDTH` adjacent scores of each of `TILES` tiles.
const WIDTH: usize = 4;
const TILES: usize = 4;
const THREADS: usize = 256;

/// The scores may be any lazy range. A row has at most 4,096 of them.
pub fn softmax<P: Policy>(
    on: &P,
    scores: impl Source<P::Space, Item = f32>,
    (rows, columns): (usize, usize),
    out: &mut Vector<f32, P::Space>,
) -> Result<()> {
    if columns > TILES * WIDTH * THREADS {
        return Err(Error::invalid_argument(format!("a row has {columns} scores, and a block holds 4,096")));
    }
    let (grid, out) = (Grid::new(rows, THREADS), Global::new(on, out)?);
    // SAFETY: all threads come to both reductions, and each item of `out` has one thread.
    unsafe {
        launch(on, grid, move |block| {
            block.assert_threads(THREADS);
            let start = block.index() * columns;
            let tile = |k: usize| start + k * WIDTH * THREADS..start + columns;
            let own: [[f32; WIDTH]; TILES] = from_fn(|k| block.load(scores, tile(k), f32::NEG_INFINITY));
            let greatest = block.reduce(own.as_flattened().iter().copied().fold(f32::MIN, f32::max), f32::max);
            let weights = own.map(|run| run.map(|score| approx::exp2((score - greatest) * LOG2_E)));
            let scale = block.reduce(weights.as_flattened().iter().sum::<f32>(), op::plus).recip();
            for (k, run) in weights.into_iter().enumerate() {
                block.store(out, tile(k), run.map(|weight| weight * scale));
            }
        })
    }
}
