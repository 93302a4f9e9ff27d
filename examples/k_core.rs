//! The core number of each vertex: the greatest `k` for which it lies in a subgraph where all degrees are at least `k`.
//!
//! Vertices of low degree are peeled off round by round, so this is many small calls in a loop.
//!
//! ```text
//! cargo run --release --example k_core -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::prelude::*;
use scramjet::{Error, Result};

scramjet::kernels!();

/// The core of a vertex that has not been peeled.
const UNKNOWN: u32 = u32::MAX;

/// Each edge is listed once, in either direction.
fn core_numbers<P: Policy>(on: &P, vertices: usize, edges: &[(usize, usize)]) -> Result<Vector<u32, P::Space>> {
    let mut edges = Vector::from_slice(on, edges)?;
    if let Some(i) = find_if(on, &edges, move |(a, b)| a.max(b) >= vertices)? {
        return Err(Error::invalid_argument(format!("edge {i} has an end outside the {vertices} vertices")));
    }
    let mut degrees = Vector::filled(on, vertices, 0u32)?;
    let degree = degrees.atomic_view();
    for_each(on, &edges, move |(a, b)| _ = (degree.fetch_add(a, 1), degree.fetch_add(b, 1)))?;

    let (mut alive, mut cores, mut k) = (collect(on, 0..vertices)?, Vector::filled(on, vertices, UNKNOWN)?, 0);
    while !alive.is_empty() {
        let degree = degrees.view();
        let staying = partition(on, &mut alive, move |v| degree[v] > k)?;
        if staying == alive.len() {
            k = on.iter(&alive).map(move |v| degree[v]).min()?.expect("a vertex is alive");
            continue;
        }
        scatter(on, constant(k), alive.slice(staying..), &mut cores)?;
        alive.truncate(staying);

        // The predicate is called once for each edge, so it can lower the degrees as it goes.
        let (core, degree) = (cores.view(), degrees.atomic_view());
        let left = remove_if(on, &mut edges, move |(a, b)| {
            let is_gone = core[a] != UNKNOWN || core[b] != UNKNOWN;
            if is_gone {
                degree.fetch_sub(a, 1);
                degree.fetch_sub(b, 1);
            }
            is_gone
        })?;
        edges.truncate(left);
    }
    Ok(cores)
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let edges = [(0, 1), (1, 2), (2, 0), (2, 3)];
    println!("on {on}: the edges {edges:?} give the core numbers {:?}", core_numbers(&on, 4, &edges)?.to_vec()?);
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

    /// Peels one vertex of the least degree at a time.
    fn model(vertices: usize, edges: &[(usize, usize)]) -> Vec<u32> {
        let mut neighbours = vec![Vec::new(); vertices];
        for &(a, b) in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let (mut cores, mut k) = (vec![UNKNOWN; vertices], 0);
        while let Some(v) = (0..vertices).filter(|&v| cores[v] == UNKNOWN).min_by_key(|&v| neighbours[v].len()) {
            k = k.max(neighbours[v].len() as u32);
            cores[v] = k;
            for w in std::mem::take(&mut neighbours[v]) {
                neighbours[w].retain(|&u| u != v);
            }
        }
        cores
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |vertices, edges: &[(usize, usize)]| core_numbers(on, vertices, edges)?.to_vec();
        assert_eq!(of(4, &[(0, 1), (1, 2), (2, 0), (2, 3)])?, [2, 2, 2, 1]);
        assert_eq!([of(2, &[])?, of(0, &[])?], [vec![0, 0], vec![]]);
        assert!(matches!(of(2, &[(0, 2)]), Err(Error::InvalidArgument { .. })));
        for_any(1, vec((0..800usize, 0..800usize), 3000), |ends| {
            // Squaring crowds the edges around the first vertices, so that there are many cores.
            let edges = Vec::from_iter(ends.into_iter().map(|(a, b)| (a * a / 800, b * b / 800)));
            assert_eq!(of(800, &edges)?, model(800, &edges));
            Ok(())
        });
        Ok(())
    }
}
