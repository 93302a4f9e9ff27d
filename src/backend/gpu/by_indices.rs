//! The sort of large items: their indices are sorted, and each item then moves to a copy and back.
//!
//! The copy is the only large scratch. Its front serves first as the second buffer of the indices. Its back takes the
//! place of the first indices, once the items of the front have been fetched.

use super::*;
use crate::primitive::ForEach;
use scramjet_kernels::origin::Origin;
use scramjet_kernels::range::{Columns, Counting, Permute, Raw, Shifted};

/// The alignment of a column, for wide access.
const WIDE: usize = 16;

/// Has `sort` put the indices of `data` in order, and then moves the items there. It gets them, and a second buffer.
///
/// # Safety
/// Indices below `len` are live, and `sort` leaves a permutation.
pub(super) unsafe fn by_indices<C: Target, D: Read + Write>(
    steps: &mut Recorder<C>,
    len: usize,
    data: D,
    sort: impl FnOnce(&mut Recorder<C>, Memory<usize>, Memory<usize>),
) {
    const INDEX: usize = size_of::<usize>();
    let (order, index_bytes) = (steps.uninit::<usize>(len), len.saturating_mul(INDEX));
    // The most items that fit over the indices of the others.
    let back_len = index_bytes.saturating_sub(span::<D::Mirror>(0)) / (D::Mirror::FOOTPRINT.stored + INDEX);
    let front_len = len - back_len;
    let room = steps.uninit::<u8>(span::<D::Mirror>(front_len).max(index_bytes));
    let parts: [(_, _, D::Mirror); 2] =
        [(0, front_len, carve(room.at(0), front_len)), (front_len, back_len, carve(order.at(0).cast(), back_len))];
    // SAFETY: each step reads only what one before has written, and overwrites only what none after it reads.
    unsafe {
        steps.include(ForEach { len, input: Counting(0), output: Memory(order) });
        sort(steps, Memory(order), Memory::new(room.at(0).cast()));
        for (first, count, copy) in parts {
            let input = Permute { inner: data, len, indices: Memory::new(order.at(first)), origin: Origin::NONE };
            steps.include(ForEach { len: count, input, output: copy });
        }
        for (by, len, copy) in parts {
            steps.include(ForEach { len, input: copy, output: Shifted { inner: data, by } });
        }
    }
}

/// The bytes that [`carve`] may use, wherever they start.
fn span<C: Columns>(len: usize) -> usize {
    let mut bytes = 0usize;
    columns::<C>(len, |item, len| {
        bytes = bytes.saturating_add(item.size().saturating_mul(len)).saturating_add(item.align().max(WIDE));
        core::ptr::null_mut()
    });
    bytes
}

/// Columns of `len` items, one after the other from `next` on.
fn carve<C: Columns>(mut next: *mut u8, len: usize) -> C {
    columns(len, |item, len| {
        let first = next.wrapping_add(next.addr().wrapping_neg() % item.align().max(WIDE));
        next = first.wrapping_add(item.size().wrapping_mul(len));
        first
    })
}
