//! Solves Poisson's equation on a square grid by conjugate gradients.
//!
//! The dot products stay on the device as scalars, and so does the test for the end. So the host does not wait in each
//! iteration.
//!
//! ```text
//! cargo run --release --example conjugate_gradient -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::prelude::*;
use scramjet::{Result, Scalar, repeat};
use std::mem::swap;

scramjet::kernels!();

/// The iterations end when the residual's squared length is this share of the right side's.
const TOLERANCE: f64 = 1e-20;

/// Item `i` of the 5-point Laplacian of `values`, which are 0 outside the grid.
fn laplacian<S: Space>(side: usize, values: View<f64, S>, i: usize) -> f64 {
    let (x, y) = (i % side, i / side);
    let at = |is_inside: bool, j: usize| if is_inside { values[j] } else { 0.0 };
    let along = at(x > 0, i.wrapping_sub(1)) + at(x + 1 < side, i + 1);
    4.0 * values[i] - along - at(y > 0, i.wrapping_sub(side)) - at(y + 1 < side, i + side)
}

/// The values whose Laplacian is `b`, and the number of iterations.
fn solve<P: Policy>(on: &P, side: usize, b: &Vector<f64, P::Space>) -> Result<(Vector<f64, P::Space>, usize)> {
    let (len, scale) = (b.len(), on.iter(b).map(|b| b * b).sum()?);
    let zeros = || Vector::filled(on, len, 0.0);
    if scale == 0.0 {
        return Ok((zeros()?, 0));
    }
    let mut state = (
        [zeros()?, b.try_clone()?, b.try_clone()?, zeros()?],
        [Scalar::new(on, scale)?, Scalar::new(on, 0.0)?, Scalar::new(on, 0.0)?],
    );
    let iterations = repeat(on, &mut state, |([x, r, p, q], [rr, rr_next, pq]), round| {
        let direction = p.view();
        let multiply = move |i, q: &mut f64| {
            *q = laplacian(side, direction, i);
            *q * direction[i]
        };
        on.iter(0..len).update(&mut *q, multiply).sum_into(pq)?;

        let (old, pq) = (rr.view(), pq.view());
        let alpha = move || old.get() / pq.get();
        let descend = move |q: f64, r: &mut f64| {
            *r -= alpha() * q;
            *r * *r
        };
        on.iter(&*q).update(&mut *r, descend).sum_into(rr_next)?;

        let new = rr_next.view();
        let step = move |r: f64, (x, p): (f64, f64)| (x + alpha() * p, r + new.get() / old.get() * p);
        transform_in_place_with(on, &*r, zip((x, p)), step)?;
        swap(rr, rr_next);
        let rr = rr.view();
        round.again_if(move |done| rr.get() > TOLERANCE * scale && done < len)
    })?;
    let ([x, ..], _) = state;
    Ok((x, iterations))
}

fn main() -> Result<()> {
    let on = std::env::args().nth(1).as_deref().unwrap_or("auto").parse::<Auto>()?.queued()?;
    let side = 33;
    let (x, iterations) = solve(&on, side, &Vector::filled(&on, side * side, 1.0)?)?;
    let centre = x.get(side * side / 2)?.expect("the grid has a centre");
    println!("on {on}: after {iterations} iterations, the centre of a {side} x {side} grid has {centre:.6}");
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use support::{mapped, under_every_policy, up, words};

    under_every_policy!(finds_a_known_solution);

    fn finds_a_known_solution(plain: &Auto) -> Result<()> {
        let (side, queued) = (12, plain.queued()?);
        let want = mapped(&words(side * side, 1), |word| f64::from(word % 100));
        for on in [plain, &queued] {
            let stored = up(on, &want);
            let values = stored.view();
            let b = collect(on, tabulated(want.len(), move |i| laplacian(side, values, i)))?;
            let (x, iterations) = solve(on, side, &b)?;
            assert!((10..100).contains(&iterations));
            assert!(x.to_vec()?.iter().zip(&want).all(|(got, want)| (got - want).abs() < 1e-6));
            assert_eq!(solve(on, 1, &up(on, &[0.0]))?.0.to_vec()?, [0.0]);
        }
        Ok(())
    }
}
