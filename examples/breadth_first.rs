//! The distance of each vertex of a graph from the first, by breadth-first search.
//!
//! Only the device knows how long each frontier is, and when there are no more. So the host does not wait at each level.
//!
//! ```text
//! cargo run --release --example breadth_first -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::prelude::*;
use scramjet::{Counted, Error, Result, repeat};
use std::mem::swap;

scramjet::kernels!();

/// The distance of a vertex that no path leads to.
const UNSEEN: usize = usize::MAX;

/// The edges are directed. There is at least one vertex.
fn distances<P: Policy>(on: &P, vertices: usize, edges: &[(usize, usize)]) -> Result<Vector<usize, P::Space>> {
    if vertices == 0 || edges.iter().any(|&(from, to)| from.max(to) >= vertices) {
        return Err(Error::invalid_argument(format!("vertex 0 and all edges must lie among the {vertices} vertices")));
    }
    let (mut edges, mut offsets) = (Vector::from_slice(on, edges)?, Vector::with_capacity(on, vertices + 1)?);
    sort(on, &mut edges)?;
    lower_bound_each(on, edges.view().map(|(from, _)| from), 0..vertices + 1, offsets.spare())?;
    let (edges, offsets) = (edges.view(), offsets.view());
    let neighbours = move |v: usize| edges.slice(offsets[v]..offsets[v + 1]).map(|(_, to)| to);

    let mut distances = collect(on, tabulated(vertices, |v| if v == 0 { 0 } else { UNSEEN }))?;
    let mut frontiers = (Counted::with_capacity(on, vertices)?, Counted::with_capacity(on, vertices)?);
    on.iter(0..1).collect_into(&mut frontiers.0)?;
    let seen = distances.atomic_view();
    repeat(on, &mut frontiers, |(frontier, next), round| {
        let level = round.number();
        let claim = move |v| seen.compare_exchange(v, UNSEEN, level.get() + 1).is_ok();
        on.iter(&*frontier).flat_map(neighbours).filter(claim).collect_into(next)?;
        swap(frontier, next);
        let len = frontier.count();
        round.again_if(move |_| len.get() > 0)
    })?;
    Ok(distances)
}

fn main() -> Result<()> {
    let on = std::env::args().nth(1).as_deref().unwrap_or("auto").parse::<Auto>()?.queued()?;
    let edges = [(0, 1), (1, 2), (2, 3), (0, 2)];
    println!("on {on}: the edges {edges:?} give the distances {:?}", distances(&on, 4, &edges)?.to_vec()?);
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

    /// Shortens paths until no edge can.
    fn model(vertices: usize, edges: &[(usize, usize)]) -> Vec<usize> {
        let mut distances = vec![UNSEEN; vertices];
        distances[0] = 0;
        while let Some(&(from, to)) =
            edges.iter().find(|&&(from, to)| distances[from].saturating_add(1) < distances[to])
        {
            distances[to] = distances[from] + 1;
        }
        distances
    }

    fn cases(on: &Auto) -> Result<()> {
        let on = on.queued()?;
        let of = |vertices, edges: &[(usize, usize)]| distances(&on, vertices, edges)?.to_vec();
        assert_eq!([of(4, &[(0, 1), (1, 2), (2, 3), (0, 2)])?, of(2, &[])?], [vec![0, 1, 1, 2], vec![0, UNSEEN]]);
        assert!(matches!(of(2, &[(0, 2)]), Err(Error::InvalidArgument { .. })));
        for_any(3, vec((0..400usize, 0..400usize), 1000), |edges| {
            assert_eq!(of(400, &edges)?, model(400, &edges));
            Ok(())
        });
        Ok(())
    }
}
