//! Thins a coloured point cloud: the points in each cube of a grid become one, at their mean and with their mean colour.
//!
//! ```text
//! cargo run --release --example voxels -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use glam::Vec3;
use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

struct Cloud<S: Space> {
    points: Vector<Vec3, S>,
    colours: Vector<Vec3, S>,
}

impl<S: Space> Cloud<S> {
    fn new(on: &impl Policy<Space = S>, points: &[Vec3], colours: &[Vec3]) -> Result<Self> {
        Ok(Self { points: Vector::from_slice(on, points)?, colours: Vector::from_slice(on, colours)? })
    }

    /// A point for each cube of side `size` that has any, in the order of the cubes.
    fn down_sample(&self, on: &impl Policy<Space = S>, size: f32) -> Result<Self> {
        let (_, sums) = on
            .iter(zip((&self.points, &self.colours)))
            .map(move |(point, colour)| ((point / size).floor().as_ivec3().to_array(), (point, colour, 1u32)))
            .grouped()
            .reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2))?;
        let (points, colours) =
            on.iter(&sums).map(|(point, colour, n)| (point / n as f32, colour / n as f32)).unzip()?;
        Ok(Self { points, colours })
    }
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let points = [Vec3::new(0.25, 0.0, 0.0), Vec3::new(-0.5, 1.0, 0.0), Vec3::new(0.75, 0.5, 0.0)];
    let thinned = Cloud::new(&on, &points, &Vec3::AXES)?.down_sample(&on, 1.0)?;
    println!("on {on}: {} points become {}", points.len(), thinned.points.len());
    for (point, colour) in thinned.points.to_vec()?.into_iter().zip(thinned.colours.to_vec()?) {
        println!("at {point}, with colour {colour}");
    }
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::strategy::Strategy;
    use std::collections::HashMap;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    fn model(points: &[Vec3], colours: &[Vec3], size: f32) -> (Vec<Vec3>, Vec<Vec3>) {
        let mut voxels = HashMap::<_, Vec<usize>>::new();
        for (i, point) in points.iter().enumerate() {
            voxels.entry(point.to_array().map(|x| x.div_euclid(size) as i32)).or_default().push(i);
        }
        let mut voxels = Vec::from_iter(voxels);
        voxels.sort();
        let mean = |of: &[Vec3], members: &[usize]| members.iter().map(|&i| of[i]).sum::<Vec3>() / members.len() as f32;
        voxels.iter().map(|(_, members)| (mean(points, members), mean(colours, members))).unzip()
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |points: &[Vec3], colours: &[Vec3], size| -> Result<_> {
            let thinned = Cloud::new(on, points, colours)?.down_sample(on, size)?;
            Ok((thinned.points.to_vec()?, thinned.colours.to_vec()?))
        };
        let points = [Vec3::new(0.25, 0.0, 0.0), Vec3::new(-0.5, 1.0, 0.0), Vec3::new(0.75, 0.5, 0.0)];
        let wanted = (vec![points[1], Vec3::new(0.5, 0.25, 0.0)], vec![Vec3::Y, Vec3::new(0.5, 0.0, 0.5)]);
        assert_eq!(of(&points, &Vec3::AXES, 1.0)?, wanted);
        assert_eq!(of(&[], &[], 1.0)?, (vec![], vec![]));
        // Sixteenths add up exactly in any order.
        let vectors =
            || vec([-60..60i8, -60..60, -9..9].prop_map(|parts| Vec3::from(parts.map(f32::from)) / 16.0), 4001);
        for_any(1, (vectors(), vectors()), |(points, colours)| {
            assert_eq!(of(&points, &colours, 0.5)?, model(&points, &colours, 0.5));
            Ok(())
        });
        Ok(())
    }
}
