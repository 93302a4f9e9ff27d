//! Sums, minima and maxima.

use super::check_sizes;
use crate::array::Array;
use crate::call::{Place, run};
use crate::dtype::{Dtype, Kind};
use crate::item::{Item, Order, with_item, with_word};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use scramjet::{Error, Offsets, Plain, Policy, Result, Vector, View, ViewMut};
use scramjet::{chunks, collect, copy, reduce_by_key_by, segmented_inclusive_scan, segmented_reduce, tabulated};
use std::hint::select_unpredictable;
use std::num::NonZeroUsize;

/// It is chosen at run time, so that one kernel serves all three.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Sum,
    Min,
    Max,
}

impl Operator {
    /// A NaN or a NaT wins, as in NumPy.
    fn function<T: Item>(self, order: Order) -> impl Fn(T, T) -> T + Plain {
        let (is_sum, is_min) = (self == Self::Sum, self == Self::Min);
        move |a: T, b: T| {
            let (left, right, a_is_nan, b_is_nan) =
                (a.biased(order), b.biased(order), a.is_nan(order), b.is_nan(order));
            let b_wins = (((is_min & (right < left)) | (!is_min & (left < right))) & !a_is_nan) | b_is_nan;
            let adds = is_sum & (T::IS_FLOAT | !(a_is_nan | b_is_nan));
            select_unpredictable(adds, a.plus(b), select_unpredictable(b_wins, b, a))
        }
    }

    fn identity<T: Item>(self, order: Order) -> T {
        match self {
            Self::Sum => T::default(),
            Self::Min => T::bounds(order).1,
            Self::Max => T::bounds(order).0,
        }
    }
}

impl FromPyObject<'_, '_> for Operator {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match name.extract()? {
            "sum" => Ok(Self::Sum),
            "min" => Ok(Self::Min),
            "max" => Ok(Self::Max),
            other => Err(PyValueError::new_err(format!("{other:?} is not an operator"))),
        }
    }
}

/// Scans each row of `width` items. Sums, which are most wanted, have kernels of their own.
#[pyfunction]
pub fn inclusive_scan(
    py: Python,
    place: Place,
    items: Array,
    out: Array,
    width: NonZeroUsize,
    op: Operator,
) -> PyResult<()> {
    run!(py, place, |call| with_item!(items, T => {
        let (input, out) = (call.read::<T>(&items)?, call.write(&out)?);
        if op != Operator::Sum || items.dtype().kind == Kind::Time {
            segmented_inclusive_scan(&call.on, input, chunks(width.get()), out, op.function(Order::of(items.dtype())))
        } else if items.len() == width.get() {
            running_sum(&call.on, input, out)
        } else {
            segmented_inclusive_scan(&call.on, input, chunks(width.get()), out, T::plus)
        }
    }))
}

pub(super) fn running_sum<T: Item, P: Policy>(
    on: &P,
    items: View<T, P::Space>,
    out: ViewMut<T, P::Space>,
) -> Result<()> {
    scramjet::inclusive_scan(on, items, out, T::plus)
}

/// Folds the items from each offset to the next. If it `checks` those, it waits for that.
#[pyfunction]
pub fn segment_reduce(
    py: Python,
    place: Place,
    items: Array,
    offsets: Array,
    out: Array,
    op: Operator,
    checks: bool,
) -> PyResult<()> {
    let order = Order::of(items.dtype());
    run!(py, place, |call| {
        check_sizes(offsets.len() == out.len() + 1)?;
        let (on, offsets) = (&call.on, call.read::<i64>(&offsets)?);
        if checks {
            check_offsets(on, offsets, items.len())?;
        }
        let offsets = mended(on, offsets, items.len())?;
        with_item!(items, T => {
            let mut folds = Vector::with_capacity(on, offsets.segments())?;
            segmented_reduce(on, call.read::<T>(&items)?, &offsets, folds.spare(), op.identity(order), op.function(order))?;
            copy(on, folds.slice(1..=out.len()), call.write(&out)?)
        })
    })
}

fn check_offsets<P: Policy>(on: &P, offsets: View<i64, P::Space>, len: usize) -> Result<()> {
    let is_flawed = move |i: usize| offsets[i] as usize > len || offsets[i] < offsets[i.saturating_sub(1)];
    scramjet::find_if(on, 0..offsets.len(), is_flawed)?.map_or(Ok(()), |i| {
        Err(Error::invalid_argument(format!(
            "`offsets` must lie from 0 to {len}, the length of `array`, and never fall, but item {i} does not"
        )))
    })
}

/// The offsets between a 0 and `len`, each moved as far as it takes to make them sound. So the host need not read them.
fn mended<P: Policy>(on: &P, offsets: View<i64, P::Space>, len: usize) -> Result<Offsets<i64, P::Space>> {
    let (count, end, order) = (offsets.len() + 2, len as i64, Order::of(Dtype { kind: Kind::Signed, bytes: 8 }));
    let inside = move |i: usize| match i.checked_sub(1) {
        None => 0,
        Some(i) if i < offsets.len() => offsets[i].max(0).min(end),
        Some(_) => end,
    };
    let (within, mut rising) = (collect(on, tabulated(count, inside))?, Vector::filled(on, count, 0)?);
    segmented_inclusive_scan(on, within.view(), chunks(count), rising.view_mut(), Operator::Max.function(order))?;
    // SAFETY: they are the running maxima of numbers from 0 to `len`, which are the first and the last.
    Ok(unsafe { Offsets::__unchecked(rising, len) })
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn reduce_by_key(
    py: Python,
    place: Place,
    keys: Array,
    values: Array,
    out_keys: Array,
    out_values: Array,
    op: Operator,
    nans_match: bool,
) -> PyResult<usize> {
    run!(py, place, |call| with_word!(keys, K => with_item!(values, V => {
        let (out_keys, out_values) = (call.write::<K>(&out_keys)?, call.write::<V>(&out_values)?);
        let (equal, op) = (Order::of(keys.dtype()).equal(nans_match), op.function(Order::of(values.dtype())));
        reduce_by_key_by(&call.on, call.read(&keys)?, call.read(&values)?, out_keys, out_values, equal, op)
    })))
}
