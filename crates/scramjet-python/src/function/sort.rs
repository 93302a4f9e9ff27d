//! Sorts that move the items themselves. They share their kernels with one another and with `filter_unkept`.

use super::rank::{gather, sort_with_positions};
use super::{check_sizes, short};
use crate::array::Array;
use crate::call::{Call, Place, run};
use crate::cpu;
use crate::item::{Item, Order, Word, with_item, with_word};
use pyo3::prelude::*;
use scramjet::{Policy, Result, Vector, ViewMut, chunks, copy, segmented_sort, transform, transform_in_place};
use std::num::NonZeroUsize;
use std::ops::Range;

/// From this length on, a radix sort of each row is faster than one merge sort of them all.
const LONG_ROW: usize = 1 << 20;

/// The indices of each row, if rows are best taken one by one.
pub(super) fn single_rows(len: usize, width: NonZeroUsize) -> Option<impl Iterator<Item = Range<usize>>> {
    let width = width.get();
    (len == width || width >= LONG_ROW).then(|| (0..len / width).map(move |row| row * width..(row + 1) * width))
}

#[pyfunction]
pub fn sort(py: Python, place: Place, items: Array, out: Array, width: NonZeroUsize, descending: bool) -> PyResult<()> {
    let order = Order::new(items.dtype(), descending);
    if place.is_none() && short::suits(&items, width) {
        return cpu::run(py, |call| short::sort(call, &items, &out, descending));
    }
    run!(py, place, |call| match order.can_arrange() {
        true => with_item!(items, T => arranged::<T, _>(call, (&items, &out), order, |data| {
            match single_rows(data.len(), width) {
                Some(mut rows) => rows.try_for_each(|row| scramjet::sort(&call.on, data.slice_mut(row))),
                None => segmented_sort(&call.on, data.view_mut(), chunks(width.get())),
            }
        })),
        false => with_word!(items, W => {
            sort_with_positions::<W, _>(&call.on, call.read(&items)?, (width, order), Some(call.write(&out)?), None)
        }),
    })
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn sort_by_key(
    py: Python,
    place: Place,
    keys: Array,
    values: Array,
    out_keys: Array,
    out_values: Array,
    width: NonZeroUsize,
    descending: bool,
) -> PyResult<()> {
    let order = Order::new(keys.dtype(), descending);
    run!(py, place, |call| with_word!(values, V => {
        check_sizes(values.len() == keys.len() && out_values.len() == keys.len())?;
        let (on, values, mut out_values) = (&call.on, call.read::<V>(&values)?, call.write::<V>(&out_values)?);
        if let Some(mut rows) = single_rows(keys.len(), width).filter(|_| order.can_arrange()) {
            copy(on, values, out_values.view_mut())?;
            return with_item!(keys, K => arranged::<K, _>(call, (&keys, &out_keys), order, |keys| {
                rows.try_for_each(|row| scramjet::sort_by_key(on, keys.slice_mut(row.clone()), out_values.slice_mut(row)))
            }));
        }
        let positions = with_word!(keys, K => positions::<K, _>(call, (&keys, &out_keys), (width, order)))?;
        gather(on, (values, width.get()), (positions.view(), width), out_values)
    }))
}

/// Copies the items to `out` as numbers that are in `order`, has them sorted, and turns them back.
fn arranged<T: Item, P: Policy>(
    call: &Call<P>,
    (items, out): (&Array, &Array),
    order: Order,
    sort: impl FnOnce(&mut ViewMut<T, P::Space>) -> Result<()>,
) -> Result<()> {
    check_sizes(out.len() == items.len())?;
    let mut out = call.write::<T>(out)?;
    transform(&call.on, call.read(items)?, out.view_mut(), order.arranging())?;
    sort(&mut out)?;
    if order.is_plain() { Ok(()) } else { transform_in_place(&call.on, out, order.restoring()) }
}

/// Writes the sorted keys, and gives where they came from.
fn positions<K: Word, P: Policy>(
    call: &Call<P>,
    (keys, out): (&Array, &Array),
    rows: (NonZeroUsize, Order),
) -> Result<Vector<i64, P::Space>> {
    let mut positions = Vector::filled(&call.on, keys.len(), 0)?;
    sort_with_positions::<K, _>(&call.on, call.read(keys)?, rows, Some(call.write(out)?), Some(positions.view_mut()))?;
    Ok(positions)
}
