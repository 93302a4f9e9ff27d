//! Searches.

use crate::array::Array;
use crate::call::{Place, run};
use crate::item::{Order, Word, with_word};
use pyo3::prelude::*;
use scramjet::{Policy, Range, Result, Side, Vector, View, ViewMut, mismatch_by, transform, zip};

/// Each input comes with its number of rows. `out` holds integers of 4 or 8 bytes.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn searchsorted(
    py: Python,
    place: Place,
    sorted: Array,
    needles: Array,
    out: Array,
    sorted_rows: usize,
    needle_rows: usize,
    right: bool,
) -> PyResult<()> {
    let (order, side) = (Order::of(sorted.dtype()), if right { Side::Right } else { Side::Left });
    run!(py, place, |call| with_word!(sorted, W => with_word!(out, I => {
        let rows = ((call.read::<W>(&sorted)?, sorted_rows), (call.read(&needles)?, needle_rows));
        search(&call.on, rows, call.write::<I>(&out)?, order, side)
    })))
}

/// Writes whether each needle is `==` to some item of `sorted`, or with `invert` to none.
#[pyfunction]
pub fn isin(py: Python, place: Place, sorted: Array, needles: Array, out: Array, invert: bool) -> PyResult<()> {
    let order = Order::of(sorted.dtype());
    run!(py, place, |call| with_word!(sorted, W => {
        let (on, sorted, needles) = (&call.on, call.read::<W>(&sorted)?, call.read::<W>(&needles)?);
        let (mut bounds, equal) = (Vector::filled(on, needles.len(), 0i64)?, order.equal::<W>(false));
        search(on, ((sorted, 1), (needles, 1)), bounds.view_mut(), order, Side::Left)?;
        let is_found = move |(at, needle): (i64, W)| (at as usize) < sorted.len() && equal(sorted[at as usize], needle);
        transform(on, zip((&bounds, needles)), call.write::<u8>(&out)?, move |pair| u8::from(is_found(pair) != invert))
    }))
}

type Rows<'a, W, S> = (View<'a, W, S>, usize);

fn search<W: Word, I: Word, P: Policy>(
    on: &P,
    (sorted, needles): (Rows<W, P::Space>, Rows<W, P::Space>),
    out: ViewMut<I, P::Space>,
    order: Order,
    side: Side,
) -> Result<()> {
    scramjet::searchsorted(
        on,
        (sorted.0.map(order.key()), sorted.1),
        (needles.0.map(order.key()), needles.1),
        out,
        side,
    )
}

#[pyfunction]
pub fn mismatch(py: Python, place: Place, left: Array, right: Array) -> PyResult<Option<usize>> {
    run!(py, place, |call| with_word!(left, W => {
        mismatch_by(&call.on, call.read::<W>(&left)?, call.read(&right)?, Order::of(left.dtype()).equal(false))
    }))
}
