//! How much scratch a job can need, from the types of its items alone.
//!
//! A budget is measured on a stand-in for the job, over plain memory, and then allows for what other ranges can change.
//! A range that costs more for each item makes tiles shorter, and so more numerous. A zip splits a sort's copy of the
//! data into columns, each of which is aligned.

use crate::backend::Tuned;
use crate::backend::cpu::ScratchBytes;
use crate::backend::gpu::{OnGpu, scratch_bytes};
use crate::base::Place;
use crate::base::limits::ALIGNMENT;
use crate::primitive::{MergeSort, RadixSort, Reduce, Scan, Select};
use crate::{Ordered, Plain};
use core::ptr::null_mut;
use scramjet_kernels::kernel::{Parameters, Tuning};
use scramjet_kernels::order::{ByFirst, KeyOf, Whole};
use scramjet_kernels::range::{Columns, Flagged, Memory, Zip};

/// No scratch is enough for more items than this.
const LONGEST: usize = 1 << 48;

/// The bytes of scratch that are enough for a length, and for any shorter one.
#[derive(Clone, Copy)]
pub struct Budget(fn(Place, usize) -> usize);

impl Budget {
    /// It is never 0, so that a scratch which is empty is always too small.
    pub(super) fn bytes(self, place: Place, len: usize) -> usize {
        if len > LONGEST { usize::MAX } else { self.0(place, len).max(1) }
    }

    pub(super) fn select<T: Plain>() -> Self {
        Self(|place, len| {
            let (input, output) = (nowhere::<Memory<Flagged<T>>>(), nowhere::<Memory<T>>());
            streaming(place, len, Select { len, input, output, room: len, in_place: false })
        })
    }

    pub(super) fn reduce<T: Plain>() -> Self {
        Self(|place, len| {
            streaming(place, len, Reduce { len, input: nowhere::<Memory<T>>(), init: None, op: |a, _| a })
        })
    }

    pub(super) fn scan<T: Plain>() -> Self {
        Self(|place, len| {
            let (data, op) = (nowhere::<Memory<(T, ())>>(), |a: T, _: T| a);
            streaming(place, len, Scan::<_, _, T, _, false> { len, input: data, output: data, init: None, op })
        })
    }

    pub(super) fn sort<T: Ordered>() -> Self {
        Self(|place, len| radix_sort::<Memory<T>>(place, len, Whole))
    }

    pub(super) fn sort_by_key<K: Ordered, V: Plain>() -> Self {
        Self(|place, len| radix_sort::<Zip<(Memory<K>, Memory<V>)>>(place, len, ByFirst))
    }

    pub(super) fn sort_by<T: Plain>() -> Self {
        Self(|place, len| {
            sorting::<T, _>(place, len, MergeSort { len, data: nowhere::<Memory<T>>(), less: |_: T, _: T| false })
        })
    }
}

/// Columns for a job that is never run.
fn nowhere<C: Columns>() -> C {
    let Ok(columns) = C::allocate(0, &mut |_, _| Ok::<_, core::convert::Infallible>(null_mut()));
    columns
}

fn streaming<J: ScratchBytes + OnGpu>(place: Place, len: usize, job: J) -> usize {
    if place.is_host() { J::scratch_bytes(len) } else { scratch_bytes(Tuned(job, ShortestTiles(J::Tuning::default()))) }
}

fn radix_sort<D: Columns>(place: Place, len: usize, key: impl KeyOf<D::Item>) -> usize {
    sorting::<D::Item, _>(place, len, RadixSort { len, data: nowhere::<D>(), key })
}

/// A sort's tiles depend on the item alone. It has at most a column for each of its bytes.
fn sorting<T, J: ScratchBytes + OnGpu>(place: Place, len: usize, job: J) -> usize {
    if place.is_host() {
        return J::scratch_bytes(len);
    }
    let bytes = scratch_bytes(job);
    if bytes == 0 { 0 } else { bytes.saturating_add(size_of::<T>().saturating_mul(ALIGNMENT)) }
}

/// A tuning under which each thread has one item.
#[derive(Clone, Copy, Debug, Default)]
struct ShortestTiles<T>(T);

impl<T: Tuning> Tuning for ShortestTiles<T> {
    type Roomy = Self;
    const PARAMETERS: Parameters = Parameters { bytes_per_thread: 1, ..T::PARAMETERS };
}
