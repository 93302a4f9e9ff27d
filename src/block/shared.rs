//! The memory that the threads of a block share.

use super::{Block, note};
use crate::{Atomic, Plain};
use core::fmt;
use core::marker::PhantomData;
use core::panic::Location;
use scramjet_kernels::thread::intrinsics::{self, Event};

/// Every array starts at a multiple of this, so that it can be read in the widest loads.
const ALIGNMENT: usize = 16;

/// What an array takes of the run-time shared memory.
#[inline]
pub(super) fn padded_bytes<T>(len: usize) -> usize {
    let padding = align_of::<T>().saturating_sub(ALIGNMENT);
    len.saturating_mul(size_of::<T>()).saturating_add(padding + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT
}

/// An array in the shared memory of a block. It starts with nothing in it.
///
/// The contract of [`launch`](crate::launch) says when threads may use an item. An index out of bounds panics.
#[doc(alias = "__shared__")]
#[derive(Clone, Copy)]
pub struct Shared<'b, T> {
    first: *mut T,
    len: usize,
    block: PhantomData<&'b Block>,
}

impl Block {
    /// An array of `N` items. All threads of the block get the same one from the same place in the source.
    ///
    /// These arrays may take 48 KiB together. A larger one goes in [`dynamic_shared`](Self::dynamic_shared).
    ///
    /// ```
    /// # use scramjet::{Grid, block::Global, launch, prelude::*};
    /// let mut items = [1, 2, 3, 4];
    /// let all = Global::new(&Par, &mut items)?;
    /// // SAFETY: the barrier parts the writes to the array from its reads, and each thread has its own item.
    /// unsafe {
    ///     launch(&Par, Grid::new(1, 4), move |block| {
    ///         let (tile, i) = (block.shared::<i32, 4>(), block.thread());
    ///         tile.set(i, block.read(all, i));
    ///         block.barrier();
    ///         block.write(all, i, tile.get(3 - i));
    ///     })
    /// }?;
    /// assert_eq!(items, [4, 3, 2, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn shared<T: Plain, const N: usize>(&self) -> Shared<'_, T> {
        let (site, align) = (core::ptr::from_ref(Location::caller()).cast(), align_of::<T>().max(ALIGNMENT));
        // SAFETY: it is a location, and the sizes are constants.
        let first = unsafe { intrinsics::fixed_shared(site, size_of::<[T; N]>(), align) };
        Shared { first: first.cast(), len: N, block: PhantomData }
    }

    /// The next array of those that [`Grid::with_shared`](crate::Grid::with_shared) made room for. All threads must ask
    /// for the same arrays, in the same order.
    ///
    /// # Panics
    /// If there is no room left for it.
    #[track_caller]
    #[inline]
    pub fn dynamic_shared<T: Plain>(&self, len: usize) -> Shared<'_, T> {
        let (start, bytes, all) =
            (self.shared_taken.get(), padded_bytes::<T>(len), intrinsics::shared_bytes() as usize);
        assert!(bytes <= all - start, "the grid has no room for this array: give it some with `Grid::with_shared`");
        self.shared_taken.set(start + bytes);
        let mut first = intrinsics::shared().wrapping_add(start);
        if const { align_of::<T>() > ALIGNMENT } {
            first = first.wrapping_add(first.addr().wrapping_neg() % align_of::<T>());
        }
        Shared { first: first.cast(), len, block: PhantomData }
    }
}

impl<T: Plain> Shared<'_, T> {
    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.len
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Item `i`.
    #[track_caller]
    #[inline]
    pub fn get(self, i: usize) -> T {
        // SAFETY: the contract of the launch.
        unsafe { self.slot(i, Event::Read).read() }
    }

    /// Sets item `i`.
    #[track_caller]
    #[inline]
    pub fn set(self, i: usize, item: T) {
        // SAFETY: the contract of the launch.
        unsafe { self.slot(i, Event::Write).write(item) }
    }

    /// The address of item `i`, for this use.
    #[track_caller]
    #[inline]
    fn slot(self, i: usize, event: Event) -> *mut T {
        assert!(i < self.len, "index out of bounds: the len is {} but the index is {i}", self.len);
        // SAFETY: the index is in bounds.
        let slot = unsafe { self.first.add(i) };
        if size_of::<T>() > 0 {
            note(event, slot.cast());
        }
        slot
    }
}

/// These are atomic and relaxed, and give the old value. The item must have been set before.
impl<T: Atomic> Shared<'_, T> {
    #[track_caller]
    #[inline]
    #[cfg(any(not(doc), show_seals))]
    fn cell(&self, i: usize) -> &T::Cell {
        // SAFETY: an item has the layout of a cell, and the contract of the launch parts other uses from these.
        unsafe { &*self.slot(i, Event::Atomic).cast() }
    }

    /// Adds to item `i`. Integers wrap.
    #[doc(alias = "atomicAdd")]
    #[track_caller]
    #[inline]
    pub fn fetch_add(self, i: usize, value: T) -> T {
        T::fetch_add_anywhere(self.cell(i), value)
    }

    /// Lowers item `i` to `value`, by the default order.
    #[track_caller]
    #[inline]
    pub fn fetch_min(self, i: usize, value: T) -> T {
        T::fetch_min(self.cell(i), value)
    }

    /// Raises item `i` to `value`, by the default order.
    #[track_caller]
    #[inline]
    pub fn fetch_max(self, i: usize, value: T) -> T {
        T::fetch_max(self.cell(i), value)
    }

    /// Sets item `i` to `new` if it has the bits of `current`. The old value is an `Err` if it was another.
    #[track_caller]
    #[inline]
    pub fn compare_exchange(self, i: usize, current: T, new: T) -> Result<T, T> {
        T::compare_exchange(self.cell(i), current, new)
    }

    /// Replaces item `i` with `f` of it. `f` runs again if another thread came between.
    #[track_caller]
    #[inline]
    pub fn update(self, i: usize, f: impl Fn(T) -> T) -> T {
        T::update(self.cell(i), f)
    }
}

impl<T> fmt::Debug for Shared<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shared").field("len", &self.len).finish_non_exhaustive()
    }
}
