//! Positions in sorted order, and the items at them.

use super::sort::single_rows;
use super::{check_sizes, short};
use crate::array::Array;
use crate::call::{Machine, Place, run};
use crate::cpu;
use crate::item::{Order, Word, with_word};
use pyo3::prelude::*;
use scramjet::{
    __segmented_top_k_at_once, __sorted_chunks_at_once, segmented_sort_by_key, sort_by_key, tabulate, top_k_on,
    transform,
};
use scramjet::{Plain, Policy, Range, Result, Space, Vector, View, ViewMut, chunks, zip};
use std::num::{NonZeroU32, NonZeroUsize};

/// On a GPU a block selects from each row. If there are more rows than this, sorting short ones is faster.
const FEW_ROWS: usize = 1024;
const SHORTEST_SELECTED: usize = 512;

/// Writes the positions that sort each row, and the sorted items if there is an `out`.
#[pyfunction]
pub fn sort_positions(
    py: Python,
    place: Place,
    items: Array,
    positions: Array,
    out: Option<Array>,
    width: NonZeroUsize,
    descending: bool,
) -> PyResult<()> {
    if place.is_none() && out.is_none() && short::suits(&items, width) && items.len() <= short::MOST_POSITIONS {
        return cpu::run(py, |call| short::argsort(call, &items, &positions, descending));
    }
    run!(py, place, |call| with_word!(items, W => {
        let (on, order, items) = (&call.on, Order::new(items.dtype(), descending), call.read::<W>(&items)?);
        let (out, mut positions) = (out.as_ref().map(|out| call.write(out)).transpose()?, call.write(&positions)?);
        if !positions_at_once(on, items, (width, order), positions.view_mut())? {
            return sort_with_positions(on, items, (width, order), out, Some(positions));
        }
        out.map_or(Ok(()), |out| gather(on, (items, width.get()), (positions.view(), width), out))
    }))
}

/// Writes as many of the largest or smallest items of each row as the outputs have room for, and their positions.
#[pyfunction]
pub fn top_k(
    py: Python,
    place: Place,
    items: Array,
    out: Array,
    positions: Array,
    width: NonZeroUsize,
    largest: bool,
) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        let outputs = (call.write::<W>(&out)?, call.write(&positions)?);
        first_of_rows(&call.on, call.read(&items)?, (width, Order::new(items.dtype(), largest)), outputs)
    }))
}

/// For each row of `width` items, writes those at its `taken` positions, which lie within it.
#[pyfunction]
pub fn gather_rows(
    py: Python,
    place: Place,
    items: Array,
    positions: Array,
    out: Array,
    width: usize,
    taken: NonZeroUsize,
) -> PyResult<()> {
    run!(py, place, |call| with_word!(items, W => {
        gather(&call.on, (call.read::<W>(&items)?, width), (call.read(&positions)?, taken), call.write(&out)?)
    }))
}

pub(super) fn gather<W: Word, P: Policy>(
    on: &P,
    (items, width): (View<W, P::Space>, usize),
    (positions, taken): (View<i64, P::Space>, NonZeroUsize),
    out: ViewMut<W, P::Space>,
) -> Result<()> {
    let flat_index = move |(i, position): (usize, i64)| i / taken * width + position as usize;
    scramjet::gather(on, positions.enumerate().map(flat_index), items, out)
}

/// On a GPU, sorts several short rows in one kernel and with no scratch. Gives `false` if that does not suit them.
fn positions_at_once<W: Word, P: Machine>(
    on: &P,
    items: View<W, P::Space>,
    (width, order): (NonZeroUsize, Order),
    positions: ViewMut<i64, P::Space>,
) -> Result<bool> {
    if const { P::IS_GPU }
        && let (Ok(len), Ok(short_width)) = (u32::try_from(items.len()), NonZeroU32::try_from(width))
        && len > short_width.get()
    {
        let (key, column) = (order.key(), move |(_, i): (W, u32)| i64::from(i % short_width));
        let pairs = items.enumerate().map(move |(i, item)| (key(item), i as u32));
        return __sorted_chunks_at_once(on, pairs, width.get(), positions.map_write(column), |a, b| a.0 < b.0);
    }
    Ok(false)
}

type Outputs<'a, W, S> = (ViewMut<'a, W, S>, ViewMut<'a, i64, S>);

/// Selects where that takes no wait, and sorts otherwise.
fn first_of_rows<W: Word, P: Machine>(
    on: &P,
    items: View<W, P::Space>,
    (width, order): (NonZeroUsize, Order),
    (mut out, mut positions): Outputs<W, P::Space>,
) -> Result<()> {
    let rows = items.len() / width;
    let k = out.len().checked_div(rows).unwrap_or(0);
    check_sizes(items.len() == rows * width.get() && out.len() == rows * k && k <= width.get())?;
    let (key, column) = (order.key::<W>(), move |i: usize| (i % width) as i64);
    let reversed = move |(_, item): (usize, W)| !key(item);
    if !P::IS_GPU || rows <= FEW_ROWS || width.get() >= SHORTEST_SELECTED {
        let outputs = zip((positions.view_mut().map_write(column), out.view_mut()));
        if __segmented_top_k_at_once(on, items.enumerate(), chunks(width.get()), outputs, k, reversed)? {
            return Ok(());
        }
    }
    if const { !P::IS_GPU }
        && let Some(rows) = single_rows(items.len(), width)
    {
        return rows.enumerate().try_for_each(|(number, row)| {
            let slots = number * k..(number + 1) * k;
            let outputs = zip((positions.slice_mut(slots.clone()).map_write(column), out.slice_mut(slots)));
            top_k_on(on, items.slice(row).enumerate(), outputs, k, reversed)
        });
    }
    sort_with_positions(on, items, (width, order), Some(out), Some(positions))
}

/// Sorts the keys of each row with their positions. Each output gets as many of each row as it has room for.
pub(super) fn sort_with_positions<W: Word, P: Policy>(
    on: &P,
    items: View<W, P::Space>,
    (width, order): (NonZeroUsize, Order),
    out: Option<ViewMut<W, P::Space>>,
    positions: Option<ViewMut<i64, P::Space>>,
) -> Result<()> {
    check_sizes(items.len() % width == 0)?;
    if i32::try_from(width.get()).is_err() {
        let mut pairs = Pairs::<W, i64, _>::new(on, items, width, order)?;
        pairs.sort_single_rows(on)?;
        return pairs.write(on, out, positions);
    }
    let mut pairs = Pairs::<W, i32, _>::new(on, items, width, order)?;
    if !pairs.sort_single_rows(on)? {
        segmented_sort_by_key(on, &mut pairs.keys, &mut pairs.columns, chunks(width.get()))?;
    }
    pairs.write(on, out, positions)
}

/// The key of each item, and its position in its row.
struct Pairs<'a, W, I, S: Space> {
    items: View<'a, W, S>,
    width: NonZeroUsize,
    order: Order,
    keys: Vector<W, S>,
    columns: Vector<I, S>,
}

impl<'a, W: Word, I: Word, S: Space> Pairs<'a, W, I, S> {
    fn new(on: &impl Policy<Space = S>, items: View<'a, W, S>, width: NonZeroUsize, order: Order) -> Result<Self> {
        let (mut keys, mut columns) =
            (Vector::with_capacity(on, items.len())?, Vector::with_capacity(on, items.len())?);
        let (key, is_one_row) = (order.key(), items.len() == width.get());
        let pair = move |(i, item): (usize, W)| (key(item), I::wrapped(if is_one_row { i } else { i % width }));
        transform(on, items.enumerate(), zip((keys.spare(), columns.spare())), pair)?;
        Ok(Self { items, width, order, keys, columns })
    }

    /// Gives `false` if the rows are too short for that.
    fn sort_single_rows(&mut self, on: &impl Policy<Space = S>) -> Result<bool> {
        let Some(mut rows) = single_rows(self.items.len(), self.width) else { return Ok(false) };
        rows.try_for_each(|row| sort_by_key(on, self.keys.slice_mut(row.clone()), self.columns.slice_mut(row)))?;
        Ok(true)
    }

    fn write(
        &self,
        on: &impl Policy<Space = S>,
        out: Option<ViewMut<W, S>>,
        positions: Option<ViewMut<i64, S>>,
    ) -> Result<()> {
        let (Self { items, width, order, .. }, keys, columns) = (self, self.keys.view(), self.columns.view());
        let (items, width, order) = (*items, *width, *order);
        if let Some(out) = out {
            let source = self.source(out.len())?;
            let item = move |i: usize| items[i - i % width + columns[i].into() as usize];
            tabulate(on, out, move |slot| order.word(keys[source(slot)]).unwrap_or_else(|| item(source(slot))))?;
        }
        match positions {
            Some(out) if out.len() == columns.len() => transform(on, columns, out, I::into),
            Some(out) => {
                let source = self.source(out.len())?;
                tabulate(on, out, move |slot| columns[source(slot)].into())
            }
            None => Ok(()),
        }
    }

    /// The index of the pair for each of so many slots.
    fn source(&self, slots: usize) -> Result<impl Fn(usize) -> usize + Plain + use<W, I, S>> {
        let (rows, width) = (self.items.len() / self.width, self.width.get());
        let kept = slots.checked_div(rows).and_then(NonZeroUsize::new).unwrap_or(NonZeroUsize::MIN);
        check_sizes(slots == 0 || (slots == rows * kept.get() && kept.get() <= width))?;
        Ok(move |slot: usize| if kept.get() == width { slot } else { slot / kept * width + slot % kept })
    }
}
