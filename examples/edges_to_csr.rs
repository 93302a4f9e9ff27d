//! Turns a list of weighted edges into compressed sparse rows. The offsets are found in two ways, which agree.
//!
//! ```text
//! cargo run --release --example edges_to_csr -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::prelude::*;
use scramjet::{Error, Result};

scramjet::kernels!();

/// Edge `i` goes from `sources[i]` to `destinations[i]`.
struct Edges<S: Space> {
    sources: Vector<u32, S>,
    destinations: Vector<u32, S>,
    weights: Vector<f32, S>,
}

impl<S: Space> Edges<S> {
    /// Uploads the edges of a graph, and sorts them by source and then by destination.
    fn sorted(on: &impl Policy<Space = S>, vertices: u32, ends: [&[u32]; 2], weights: &[f32]) -> Result<Self> {
        let (mut sources, mut destinations) = (Vector::from_slice(on, ends[0])?, Vector::from_slice(on, ends[1])?);
        if let Some(i) = find_if(on, zip((&sources, &destinations)), move |(a, b)| a.max(b) >= vertices)? {
            return Err(Error::invalid_argument(format!("edge {i} has an end outside the {vertices} vertices")));
        }
        let mut weights = Vector::from_slice(on, weights)?;
        sort_by_key(on, zip((&mut sources, &mut destinations)), &mut weights)?;
        Ok(Self { sources, destinations, weights })
    }

    /// The edges of a vertex end where its upper bound among the sources is.
    fn offsets_by_search(&self, on: &impl Policy<Space = S>, vertices: u32) -> Result<Vector<usize, S>> {
        let mut offsets = Vector::filled(on, vertices as usize + 1, 0)?;
        upper_bound_each(on, &self.sources, 0..vertices, offsets.slice_mut(1..))?;
        Ok(offsets)
    }

    /// The offsets are the running sums of the degrees.
    fn offsets_by_counting(&self, on: &impl Policy<Space = S>, vertices: u32) -> Result<Vector<usize, S>> {
        let mut offsets = Vector::filled(on, vertices as usize + 1, 0)?;
        let degrees = offsets.atomic_view();
        for_each(on, &self.sources, move |source| _ = degrees.fetch_add(source as usize, 1))?;
        exclusive_scan_in_place(on, &mut offsets, 0, op::plus)?;
        Ok(offsets)
    }
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let edges = Edges::sorted(&on, 4, [&[2, 0, 2, 3], &[3, 1, 0, 0]], &[0.1, 0.2, 0.3, 0.4])?;
    println!("on {on}: destinations {:?}, weights {:?}", edges.destinations.to_vec()?, edges.weights.to_vec()?);
    println!("offsets by search:   {:?}", edges.offsets_by_search(&on, 4)?.to_vec()?);
    println!("offsets by counting: {:?}", edges.offsets_by_counting(&on, 4)?.to_vec()?);
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    /// The offsets, the destinations and the weights.
    type Rows = (Vec<usize>, Vec<u32>, Vec<f32>);

    fn model(vertices: u32, [sources, destinations]: [&[u32]; 2], weights: &[f32]) -> Rows {
        let mut lists = vec![Vec::new(); vertices as usize];
        (0..sources.len()).for_each(|i| lists[sources[i] as usize].push((destinations[i], weights[i])));
        let (mut offsets, mut edges) = (vec![0], (Vec::new(), Vec::new()));
        for mut list in lists {
            list.sort_by_key(|edge| edge.0);
            edges.extend(list);
            offsets.push(edges.0.len());
        }
        (offsets, edges.0, edges.1)
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |vertices, ends: [&[u32]; 2], weights: &[f32]| -> Result<Rows> {
            let edges = Edges::sorted(on, vertices, ends, weights)?;
            let offsets = edges.offsets_by_search(on, vertices)?.to_vec()?;
            assert_eq!(edges.offsets_by_counting(on, vertices)?.to_vec()?, offsets);
            Ok((offsets, edges.destinations.to_vec()?, edges.weights.to_vec()?))
        };
        let wanted = (vec![0, 1, 1, 3, 4], vec![1, 0, 3, 0], vec![0.2, 0.3, 0.1, 0.4]);
        assert_eq!(of(4, [&[2, 0, 2, 3], &[3, 1, 0, 0]], &[0.1, 0.2, 0.3, 0.4])?, wanted);
        assert_eq!(of(2, [&[], &[]], &[])?, (vec![0; 3], vec![], vec![]));
        assert!(matches!(of(2, [&[2], &[0]], &[1.0]), Err(Error::InvalidArgument { .. })));
        for_any(1, (vec(0..3000u32, 9001), vec(0..9u32, 9001), vec(0.0..1.0f32, 9001)), |(from, to, weights)| {
            assert_eq!(of(3010, [&from, &to], &weights)?, model(3010, [&from, &to], &weights));
            Ok(())
        });
        Ok(())
    }
}
