//! A step of bodies that all attract each other. A block reads a tile of them once, and each thread then meets them
//! all.

use scramjet::block::{Global, approx};
use scramjet::prelude::*;
use scramjet::{Grid, Result, launch};
use std::array::from_fn;

const THREADS: usize = 256;
/// It is added to the square of a distance, so that a body does not attract itself without bound.
pub const SOFTENING: f32 = 0.01;

/// Aligned so, it is read in one load.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Body {
    pub position: [f32; 3],
    pub mass: f32,
}

/// Changes the velocities by the time `dt`, and writes where the bodies then are.
pub fn n_body<P: Policy>(
    on: &P,
    bodies: View<Body, P::Space>,
    dt: f32,
    velocities: &mut Vector<[f32; 3], P::Space>,
    moved: &mut Vector<Body, P::Space>,
) -> Result<()> {
    let (velocities, moved) = (Global::new(on, velocities)?, Global::new(on, moved)?);
    // SAFETY: barriers part the writes of the whole tile from its reads, and each body has one thread.
    unsafe {
        launch(on, Grid::new(bodies.len().div_ceil(THREADS), THREADS), move |block| {
            block.assert_threads(THREADS);
            // Those past the end have no mass.
            let body = |i: usize| if i < bodies.len() { bodies[i] } else { Body::default() };
            let (tile, i) = (block.shared::<Body, THREADS>(), block.global_thread());
            let (own, mut pull) = (body(i), [0.0; 3]);
            for first in (0..bodies.len()).step_by(THREADS) {
                tile.set(block.thread(), body(first + block.thread()));
                block.barrier();
                for other in (0..THREADS).map(|j| tile.get(j)) {
                    let gap: [f32; 3] = from_fn(|axis| other.position[axis] - own.position[axis]);
                    let inverse = approx::rsqrt(gap.iter().fold(SOFTENING, |sum, gap| gap.mul_add(*gap, sum)));
                    let weight = (other.mass * inverse) * (inverse * inverse);
                    pull = from_fn(|axis| gap[axis].mul_add(weight, pull[axis]));
                }
                block.barrier();
            }
            if i < bodies.len() {
                let old = block.read(velocities, i);
                let new: [f32; 3] = from_fn(|axis| pull[axis].mul_add(dt, old[axis]));
                block.write(velocities, i, new);
                block.write(
                    moved,
                    i,
                    Body { position: from_fn(|axis| new[axis].mul_add(dt, own.position[axis])), ..own },
                );
            }
        })
    }
}
