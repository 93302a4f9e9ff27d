//! Draws samples along many rays, as NeRF does: each ray has a cumulative distribution over its bins, and one row of
//! evenly spread numbers is looked up in all of them by a single `searchsorted`.
//!
//! ```text
//! cargo run --release --example searchsorted -- [seq|par|sim|cuda]
//! ```

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

const RAYS: usize = 50_000;
const BINS: usize = 16;
const SAMPLES: usize = 8;

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;

    // The later the ray, the more of its weight lies in its far bins.
    let cumulative = tabulated(RAYS * BINS, |i| {
        let (ray, depth) = ((i / BINS) as f32 / RAYS as f32, (i % BINS + 1) as f32 / BINS as f32);
        depth * (1.0 - ray + ray * depth)
    });
    let quantiles = tabulated(SAMPLES, |k| (k as f32 + 0.5) / SAMPLES as f32);
    let mut bins = Vector::<u8, _>::with_capacity(&on, RAYS * SAMPLES)?;
    searchsorted(&on, (cumulative, RAYS), (quantiles, 1), bins.spare(), Side::Right)?;

    println!("on {on}, the bins of the samples:");
    for ray in [0, RAYS / 2, RAYS - 1] {
        println!("ray {ray}: {:?}", to_vec(&on, bins.slice(ray * SAMPLES..(ray + 1) * SAMPLES))?);
    }
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use scramjet::Error;
    use support::under_every_policy;

    under_every_policy!(cases);

    fn cases(on: &Auto) -> Result<()> {
        let both_sides = |sorted: &[&[f32]], needles: &[&[f32]]| -> Result<[Vec<u32>; 2]> {
            let (items, wanted) =
                (Vector::from_slice(on, &sorted.concat())?, Vector::from_slice(on, &needles.concat())?);
            let search = |side| {
                let mut out = Vector::with_capacity(on, 4)?;
                searchsorted(on, (&items, sorted.len()), (&wanted, needles.len()), out.spare(), side)?;
                out.to_vec()
            };
            Ok([search(Side::Left)?, search(Side::Right)?])
        };
        let rows: &[&[f32]] = &[&[1.0, 3.0, 3.0, 8.0], &[0.0, 2.0, 4.0, 6.0]];
        assert_eq!(both_sides(rows, &[&[3.0, 9.0], &[-1.0, 4.0]])?, [[1, 4, 0, 2], [3, 4, 0, 3]]);
        assert_eq!(both_sides(rows, &[&[2.0, 3.0]])?, [[1, 1, 1, 2], [1, 3, 2, 2]]);
        assert_eq!(both_sides(&[&[7.0, 7.0]], &[&[7.0]])?, [[0], [2]]);
        assert_eq!(both_sides(&[&[1.0, 2.0, f32::NAN]], &[&[3.0]])?, [[2], [2]]);
        assert_eq!(both_sides(&[&[1.0, 2.0, 3.0]], &[&[f32::NAN]])?, [[3], [3]]);
        assert_eq!(both_sides(&[&[], &[]], &[&[1.0]])?, [[0, 0], [0, 0]]);
        assert!(matches!(both_sides(rows, &[&[1.0], &[2.0], &[3.0]]), Err(Error::InvalidArgument { .. })));
        Ok(())
    }
}
