//! Parts of a vector, and how to make them in parallel however uneven their lengths are.

use scramjet::Result;
use scramjet::prelude::*;

#[derive(Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

/// The index of each `true`.
pub fn positions<P: Policy>(on: &P, flags: impl Source<P::Space, Item = bool>) -> Result<Vector<u32, P::Space>> {
    let mut positions = Vector::with_capacity(on, reduce(on, flags.map(usize::from), 0, op::plus)?)?;
    copy_where(on, counting(0), flags, positions.spare())?;
    Ok(positions)
}

/// Spans of these lengths, each starting where the one before ends.
pub fn end_to_end<P: Policy>(on: &P, lens: impl Source<P::Space, Item = u32>) -> Result<Vector<Span, P::Space>> {
    let mut spans = Vector::with_capacity(on, lens.try_len()?)?;
    let alone = lens.map(|len| Span { start: 0, len });
    inclusive_scan(on, alone, spans.spare(), |a, b| Span { start: a.start + a.len + b.start, len: b.len })?;
    Ok(spans)
}

/// The vector that spans from [`end_to_end`] divide, where item `k` of span `i` is `item(i, k)`.
pub fn fill<P: Policy, T: Plain>(
    on: &P,
    spans: &Vector<Span, P::Space>,
    item: impl Fn(usize, u32) -> T + Plain,
) -> Result<Vector<T, P::Space>> {
    let spans = spans.view();
    let len = reduce(on, spans.map(|span| span.len), 0, op::plus)?;
    let item_at = move |at: u32| {
        let i = spans[..].partition_point(|span| span.start <= at) - 1;
        item(i, at - spans[i].start)
    };
    collect(on, counting(0).take(len as usize).map(item_at))
}
