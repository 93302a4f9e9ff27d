//! Items that are owned.

use super::span::Span;
use super::{Atomic, AtomicView, Spare, View, ViewMut};
use crate::backend::Storage;
use crate::range::{IntoRange, constant};
use crate::{Error, Plain, Policy, Result, Space, copy};
use std::alloc::Layout;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;
use std::sync::Arc;

/// Items in the memory of a policy. `&vector` is an input, and `&mut vector` an output or changed in place.
///
/// Every policy that works in the same place can use it, and it may outlive the one that made it.
///
/// ```
/// # use scramjet::prelude::*;
/// let mut squares = Vector::from_slice(&Par, &[1, 2, 3])?;
/// transform_in_place(&Seq, &mut squares, |x| x * x)?;
/// assert_eq!(squares.to_vec()?, [1, 4, 9]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::device_vector", alias = "device_vector")]
#[doc(alias = "thrust::host_vector", alias = "host_vector")]
pub struct Vector<T, S: Space> {
    /// All the capacity.
    slots: Span<T, S>,
    /// How many slots, from the front, hold items.
    len: usize,
    storage: Arc<dyn Storage>,
    owned: PhantomData<T>,
}

impl<T: Plain, S: Space> Vector<T, S> {
    /// An empty vector with room for exactly `capacity` items. Write them through [`spare`](Self::spare).
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn with_capacity(on: &impl Policy<Space = S>, capacity: usize) -> Result<Self> {
        let layout = Layout::array::<T>(capacity).map_err(|_| out_of_memory::<T>(capacity))?;
        let storage = on.storage();
        let first = if layout.size() == 0 { NonNull::dangling() } else { storage.allocate(layout)?.cast() };
        Ok(Self { slots: Span::new(first.as_ptr(), capacity, storage.place()), len: 0, storage, owned: PhantomData })
    }

    /// A copy of host items. It needs no kernel.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn from_slice(on: &impl Policy<Space = S>, items: &[T]) -> Result<Self> {
        let mut vector = Self::with_capacity(on, items.len())?;
        let bytes = size_of_val(items);
        if bytes > 0 {
            // SAFETY: the new memory is as large as the slice.
            unsafe { vector.storage.upload(vector.slots.first().cast(), items.as_ptr().cast(), bytes)? };
        }
        vector.len = items.len();
        Ok(vector)
    }

    /// `len` copies of `value`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Vector::filled(&Par, 3, 7)?.to_vec()?, [7, 7, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn filled(on: &impl Policy<Space = S>, len: usize, value: T) -> Result<Self> {
        let mut vector = Self::with_capacity(on, len)?;
        copy(on, constant(value), vector.spare())?;
        Ok(vector)
    }

    /// A copy of the items on the host, after the work on the stream of the policy that made the vector.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        // SAFETY: the items are in this storage, and are borrowed.
        unsafe { download(&*self.storage, self.as_ptr(), self.len) }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of items that there is room for.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Keeps at most the first `len` items, as after [`unique`](crate::unique). The capacity stays.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Forgets all items. The capacity stays.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The address of the first item, in the policy's memory.
    pub fn as_ptr(&self) -> *const T {
        self.slots.first()
    }

    /// The address of the first item, in the policy's memory, for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.slots.first()
    }

    /// All items, for reading. A closure can capture the view and index it.
    pub fn view(&self) -> View<'_, T, S> {
        // SAFETY: the items are borrowed.
        unsafe { View::new(self.items()) }
    }

    /// All items, for writing.
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        // SAFETY: the items are borrowed uniquely.
        unsafe { ViewMut::new(self.items()) }
    }

    /// Some items, for reading.
    ///
    /// # Panics
    /// If the bounds are reversed or go past the end.
    #[track_caller]
    pub fn slice(&self, bounds: impl RangeBounds<usize>) -> View<'_, T, S> {
        self.view().slice(bounds)
    }

    /// Some items, for writing.
    ///
    /// # Panics
    /// If the bounds are reversed or go past the end.
    #[track_caller]
    pub fn slice_mut(&mut self, bounds: impl RangeBounds<usize>) -> ViewMut<'_, T, S> {
        // SAFETY: the items are borrowed uniquely.
        unsafe { ViewMut::new(self.items().slice(bounds)) }
    }

    /// All items, for closures that update them at the same time.
    pub fn atomic_view(&mut self) -> AtomicView<'_, T, S>
    where
        T: Atomic,
    {
        // SAFETY: the items are borrowed uniquely.
        unsafe { AtomicView::new(self.items()) }
    }

    /// An output over the unused capacity. The vector grows by what a successful call writes.
    ///
    /// A program that could leave a gap, with `skip` or [`scatter`](crate::scatter) for example, does not build.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut evens = Vector::with_capacity(&Par, 10)?;
    /// copy_if(&Par, 0..5, evens.spare(), |x| x % 2 == 0)?;
    /// copy(&Par, &[100], evens.spare())?;
    /// assert_eq!(evens.to_vec()?, [0, 2, 4, 100]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::uninitialized_fill", alias = "uninitialized_fill")]
    #[doc(alias = "thrust::uninitialized_fill_n", alias = "uninitialized_fill_n")]
    #[doc(alias = "thrust::uninitialized_copy", alias = "uninitialized_copy")]
    #[doc(alias = "thrust::uninitialized_copy_n", alias = "uninitialized_copy_n")]
    pub fn spare(&mut self) -> Spare<'_, T, S> {
        // SAFETY: the slots and their count are borrowed uniquely.
        unsafe { Spare::new(self.slots, &mut self.len) }
    }

    fn items(&self) -> Span<T, S> {
        self.slots.slice(..self.len)
    }
}

fn out_of_memory<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

/// An empty `Vec` with room for `len` items.
pub(crate) fn host_room<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| out_of_memory::<T>(len))?;
    Ok(items)
}

/// A copy of items on the host.
///
/// # Safety
/// `len` items lie at `first`, in the place of `storage`, and nothing writes them meanwhile.
pub(crate) unsafe fn download<T: Plain>(storage: &dyn Storage, first: *const T, len: usize) -> Result<Vec<T>> {
    let mut items = host_room::<T>(len)?;
    let bytes = len * size_of::<T>();
    // SAFETY: both sides have `bytes` bytes, and the copy fills the first `len` slots.
    unsafe {
        if bytes > 0 {
            storage.download(items.as_mut_ptr().cast(), first.cast(), bytes)?;
        }
        items.set_len(len);
    }
    Ok(items)
}

impl<T, S: Space> Drop for Vector<T, S> {
    fn drop(&mut self) {
        if let (Ok(layout), Some(first)) = (Layout::array::<T>(self.slots.len()), NonNull::new(self.slots.first()))
            && layout.size() > 0
        {
            // SAFETY: `with_capacity` allocated it with this layout, and no view is left.
            unsafe { self.storage.free(first.cast(), layout) }
        }
    }
}

impl<T, S: Space> fmt::Debug for Vector<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slots.slice(..self.len).describe("Vector", f)
    }
}

// As with `Vec`: a panic in a call leaves valid items, and a storage that still works.
impl<T: UnwindSafe, S: Space> UnwindSafe for Vector<T, S> {}
impl<T: RefUnwindSafe, S: Space> RefUnwindSafe for Vector<T, S> {}

impl<'a, T: Plain, S: Space> IntoRange for &'a Vector<T, S> {
    type Item = T;
    type Range = View<'a, T, S>;

    fn into_range(self) -> Self::Range {
        self.view()
    }
}

impl<'a, T: Plain, S: Space> IntoRange for &'a mut Vector<T, S> {
    type Item = T;
    type Range = ViewMut<'a, T, S>;

    fn into_range(self) -> Self::Range {
        self.view_mut()
    }
}
