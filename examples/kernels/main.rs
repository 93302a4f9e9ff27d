//! Four kernels of one's own: a tiled transpose, a stencil, a step of n bodies and a fused softmax of rows.
//!
//! ```text
//! cargo run --release --example kernels -- [seq|par|sim|cuda]
//! ```

mod matrix;
mod n_body;
mod softmax;
mod stencil;
mod transpose;

use matrix::Shape;
use n_body::{Body, n_body};
use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let (matrix, mut columns) = (collect(&on, 1..7)?, Vector::filled(&on, 6, 0)?);
    transpose::transpose(&on, matrix.view(), Shape::new(2, 3)?, &mut columns)?;
    println!("on {on}, the transpose of 1 to 6 in two rows is {:?}", columns.to_vec()?);

    let (field, mut out) = (collect(&on, matrix.view().map(|x| x as f32))?, Vector::filled(&on, 6, 0.0)?);
    stencil::stencil(&on, field.view(), Shape::new(2, 3)?, &mut out)?;
    println!("a step of diffusion makes them {:?}", out.to_vec()?);
    softmax::softmax(&on, field.view().map(|x| x / 2.0), (2, 3), &mut out)?;
    println!("at a temperature of 2, the softmax of each row is {:.3?}", out.to_vec()?);

    let bodies = Vector::from_slice(&on, &[-1.0, 1.0].map(|x| Body { position: [x, 0.0, 0.0], mass: 1.0 }))?;
    let (mut velocities, mut moved) = (Vector::filled(&on, 2, [0.0; 3])?, bodies.try_clone()?);
    n_body(&on, bodies.view(), 0.5, &mut velocities, &mut moved)?;
    println!("two bodies start to fall at {:.3?}", velocities.to_vec()?);
    Ok(())
}

#[cfg(test)]
#[path = "../../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::any;
    use std::array::from_fn;
    use support::*;

    under_every_policy!(transposes, diffuses, takes_the_softmax, attracts);

    fn fractions(len: usize, seed: u32) -> Vec<f32> {
        mapped(&words(len, seed), |word| (word % 4096) as f32 / 256.0)
    }

    fn transposes(on: &Auto) {
        for_any(8, (0..100usize, 0..100usize, any::<u32>()), |(rows, columns, seed)| {
            let (matrix, mut out) = (words(rows * columns, seed), Vector::filled(on, rows * columns, 0)?);
            transpose::transpose(on, up(on, &matrix).view(), Shape::new(rows, columns)?, &mut out)?;
            same(&out.to_vec()?, &Vec::from_iter((0..matrix.len()).map(|i| matrix[i % rows * columns + i / rows])));
            Ok(())
        });
    }

    fn diffuses(on: &Auto) {
        for_any(8, (0..80usize, 0..80usize, any::<u32>()), |(rows, columns, seed)| {
            let (field, mut out) = (fractions(rows * columns, seed), Vector::filled(on, rows * columns, 0.0)?);
            stencil::stencil(on, up(on, &field).view(), Shape::new(rows, columns)?, &mut out)?;
            let at = |row: usize, column: usize| field[row.min(rows - 1) * columns + column.min(columns - 1)];
            let mean = |(y, x): (usize, usize)| {
                (at(y, x.saturating_sub(1)) + at(y, x + 1) + at(y.saturating_sub(1), x) + at(y + 1, x)) / 4.0
            };
            same(&out.to_vec()?, &Vec::from_iter(itertools::iproduct!(0..rows, 0..columns).map(mean)));
            Ok(())
        });
    }

    fn takes_the_softmax(on: &Auto) {
        for_any(8, (0..4usize, 1..3000usize, any::<u32>()), |(rows, columns, seed)| {
            let (scores, mut out) = (fractions(rows * columns, seed), Vector::filled(on, rows * columns, 0.0)?);
            softmax::softmax(on, up(on, &scores).view().map(|x| x + 500.0), (rows, columns), &mut out)?;
            for (row, got) in scores.chunks(columns).zip(out.to_vec()?.chunks(columns)) {
                let sum: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
                assert!(
                    row.iter()
                        .zip(got)
                        .all(|(&x, &got)| (f64::from(got) * sum / f64::from(x).exp() - 1.0).abs() < 1e-4)
                );
            }
            Ok(())
        });
    }

    fn attracts(on: &Auto) {
        for_any(3, (0..400usize, any::<u32>()), |(len, seed)| {
            let numbers = fractions(4 * len, seed);
            let bodies = mapped(numbers.as_chunks().0, |[x, y, z, mass]| Body { position: [x, y, z], mass });
            let (mut velocities, mut moved) = (Vector::filled(on, len, [1.0; 3])?, up(on, &bodies));
            n_body(on, up(on, &bodies).view(), 0.5, &mut velocities, &mut moved)?;
            for ((own, velocity), moved) in bodies.iter().zip(velocities.to_vec()?).zip(moved.to_vec()?) {
                let pull = |other: &Body, axis: usize| {
                    let gap: [f64; 3] = from_fn(|axis| f64::from(other.position[axis] - own.position[axis]));
                    let square = gap.iter().map(|gap| gap * gap).sum::<f64>() + f64::from(n_body::SOFTENING);
                    f64::from(other.mass) * gap[axis] / square.powf(1.5)
                };
                for (axis, velocity) in velocity.into_iter().enumerate() {
                    let want = 1.0 + 0.5 * bodies.iter().map(|other| pull(other, axis)).sum::<f64>();
                    assert!((f64::from(velocity) - want).abs() < 1e-3, "{velocity} is not {want}");
                    assert_eq!(moved.position[axis], velocity.mul_add(0.5, own.position[axis]));
                }
            }
            Ok(())
        });
    }
}
