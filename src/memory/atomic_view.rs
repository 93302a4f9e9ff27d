//! Items that closures update at the same time.

use super::Atomic;
use super::span::Span;
use crate::{Integer, Space};
use std::fmt;
use std::marker::PhantomData;

/// Numbers in the memory of a policy that many threads may change at once. It is how a closure writes.
///
/// Every operation is relaxed: it is indivisible, but orders nothing else. A later call sees all of them. The `fetch_`
/// methods give the old value. Every method that takes an index panics as indexing a [`View`](super::View) does.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut counts = Vector::filled(&Par, 3, 0u32)?;
/// let bins = counts.atomic_view();
/// for_each(&Par, &[2, 0, 2, 2], move |bin| _ = bins.fetch_add(bin, 1))?;
/// assert_eq!(counts.to_vec()?, [1, 0, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
pub struct AtomicView<'a, T, S: Space> {
    span: Span<T, S>,
    borrow: PhantomData<&'a [T]>,
}

impl<T: Atomic, S: Space> AtomicView<'_, T, S> {
    /// # Safety
    /// The slots hold items, and nothing but copies of this view uses them for its lifetime.
    pub(super) unsafe fn new(span: Span<T, S>) -> Self {
        const { assert!(align_of::<T>() == align_of::<T::Cell>(), "this platform aligns the atomic type more strictly") }
        Self { span, borrow: PhantomData }
    }

    #[track_caller]
    #[inline]
    #[cfg(any(not(doc), show_seals))]
    fn cell(&self, i: usize) -> &T::Cell {
        // SAFETY: the items are in this place, have the layout of cells, and are only used as cells meanwhile.
        let cells = unsafe { &*(self.span.here() as *const [T::Cell]) };
        &cells[i]
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.span.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Item `i`.
    #[track_caller]
    pub fn load(&self, i: usize) -> T {
        T::load(self.cell(i))
    }

    /// Sets item `i`.
    #[track_caller]
    pub fn store(&self, i: usize, value: T) {
        T::store(self.cell(i), value);
    }

    /// Sets item `i`, and gives the old value.
    #[track_caller]
    pub fn swap(&self, i: usize, value: T) -> T {
        T::swap(self.cell(i), value)
    }

    /// Sets item `i` to `new` if it has the bits of `current`. Gives the old value, as `Err` if it was another.
    #[track_caller]
    pub fn compare_exchange(&self, i: usize, current: T, new: T) -> Result<T, T> {
        T::compare_exchange(self.cell(i), current, new)
    }

    /// Replaces item `i` with `f` of it, and gives the old value. `f` runs again if another thread came between.
    #[track_caller]
    pub fn update(&self, i: usize, f: impl Fn(T) -> T) -> T {
        T::update(self.cell(i), f)
    }

    /// Adds to item `i`. Integers wrap. A sum of floats depends on the order in which threads arrive.
    ///
    /// On a GPU it is one instruction. An `f32` term below 2^-101 takes a loop instead, as [`update`](Self::update)
    /// does, because that instruction would lose subnormal numbers.
    #[track_caller]
    pub fn fetch_add(&self, i: usize, value: T) -> T {
        T::fetch_add(self.cell(i), value)
    }

    /// Subtracts from item `i`. Integers wrap.
    #[track_caller]
    pub fn fetch_sub(&self, i: usize, value: T) -> T {
        T::fetch_sub(self.cell(i), value)
    }

    /// Lowers item `i` to `value`, by the default order.
    #[track_caller]
    pub fn fetch_min(&self, i: usize, value: T) -> T {
        T::fetch_min(self.cell(i), value)
    }

    /// Raises item `i` to `value`, by the default order.
    #[track_caller]
    pub fn fetch_max(&self, i: usize, value: T) -> T {
        T::fetch_max(self.cell(i), value)
    }
}

impl<T: Atomic + Integer, S: Space> AtomicView<'_, T, S> {
    /// Keeps only these bits of item `i`.
    #[track_caller]
    pub fn fetch_and(&self, i: usize, bits: T) -> T {
        T::fetch_and(self.cell(i), bits)
    }

    /// Sets these bits of item `i`.
    #[track_caller]
    pub fn fetch_or(&self, i: usize, bits: T) -> T {
        T::fetch_or(self.cell(i), bits)
    }

    /// Flips these bits of item `i`.
    #[track_caller]
    pub fn fetch_xor(&self, i: usize, bits: T) -> T {
        T::fetch_xor(self.cell(i), bits)
    }
}

impl<T, S: Space> Clone for AtomicView<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Space> Copy for AtomicView<'_, T, S> {}

impl<T, S: Space> fmt::Debug for AtomicView<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span.describe("AtomicView", f)
    }
}
