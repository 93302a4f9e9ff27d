//! Items that are owned.

use super::owner::Owner;
use super::span::Span;
use super::{Atomic, AtomicView, Spare, View, ViewMut};
use crate::backend::Storage;
use crate::driver::Lease;
use crate::policy::Backend;
use crate::range::IntoRange;
use crate::range::extent::Extent;
use crate::{Error, Plain, Policy, Result, Space};
use std::alloc::Layout;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;
use std::sync::Arc;

/// Items in the memory of a policy. `&vector` is an input, and `&mut vector` an output or changed in place.
///
/// Every policy that works in the same place can use it, and it may outlive the one that made it. A method that
/// only moves bytes takes no policy, and works on the stream of that one. A method that runs a kernel takes a policy.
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
    pub(super) len: usize,
    pub(super) owner: Owner,
    owned: PhantomData<T>,
}

impl<T: Plain, S: Space> Vector<T, S> {
    /// An empty vector with room for exactly `capacity` items. Write them through [`spare`](Self::spare).
    ///
    /// `&mut vector` stands for the items, and there are none yet. So [`fill`](crate::fill) or
    /// [`tabulate`](crate::tabulate) into it writes nothing, and succeeds.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut squares = Vector::with_capacity(&Par, 4)?;
    /// tabulate(&Par, &mut squares, |i| i * i)?;
    /// assert!(squares.is_empty());
    /// tabulate(&Par, squares.spare(), |i| i * i)?;
    /// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for that many items.
    pub fn with_capacity(on: &impl Policy<Space = S>, capacity: usize) -> Result<Self> {
        Self::in_storage(on.storage(), capacity)
    }

    pub(super) fn in_storage(storage: Arc<dyn Storage>, capacity: usize) -> Result<Self> {
        let layout = Layout::array::<T>(capacity).map_err(|_| out_of_memory::<T>(capacity))?;
        let first = if layout.size() == 0 { NonNull::dangling() } else { storage.allocate(layout)?.cast() };
        let slots = Span::new(first.as_ptr(), capacity, storage.place());
        Ok(Self { slots, len: 0, owner: Owner::new(storage), owned: PhantomData })
    }

    /// A copy of host items. It needs no kernel.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn from_slice(on: &impl Policy<Space = S>, items: &[T]) -> Result<Self> {
        let mut vector = Self::with_capacity(on, items.len())?;
        vector.len = items.len();
        vector.copy_from_slice(items).map(|()| vector)
    }

    /// A copy of the items on the host, after the work on the stream of the policy that made the vector.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room for a copy of the items.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        // SAFETY: these are the items.
        unsafe { self.download(0, self.len) }
    }

    /// A copy of `len` slots from `start` on.
    ///
    /// # Safety
    /// They hold items once the storage's work so far has succeeded.
    pub(super) unsafe fn download(&self, start: usize, len: usize) -> Result<Vec<T>> {
        self.owner.wait_to_read()?;
        // SAFETY: the slots are in this storage, and are borrowed.
        unsafe { download(&*self.owner.storage, self.slots().slice(start..).slice(..len)) }
    }

    /// Replaces the items with those of the host. It allocates nothing, and is fastest from a
    /// [`PinnedBuffer`](crate::PinnedBuffer).
    ///
    /// # Errors
    /// [`LengthMismatch`](crate::Error::LengthMismatch) if the slice has another length.
    pub fn copy_from_slice(&mut self, items: &[T]) -> Result<()> {
        self.bytes_of(items)?;
        self.upload(0, items)
    }

    /// Writes host items to the slots from `start` on, which must lie within the capacity.
    pub(super) fn upload(&mut self, start: usize, items: &[T]) -> Result<()> {
        let (slots, bytes) = (self.slots.slice(start..).slice(..items.len()), size_of_val(items));
        self.owner.wait_to_write()?;
        if bytes == 0 {
            return Ok(());
        }
        // SAFETY: both sides have that many bytes, and are borrowed.
        unsafe { self.owner.storage.upload(slots.first().cast(), items.as_ptr().cast(), bytes) }
    }

    /// Copies the items to the host, as [`to_vec`](Self::to_vec) does. It allocates nothing, and is fastest into a
    /// [`PinnedBuffer`](crate::PinnedBuffer).
    ///
    /// # Errors
    /// [`LengthMismatch`](crate::Error::LengthMismatch) if the slice has another length.
    pub fn copy_to_slice(&self, out: &mut [T]) -> Result<()> {
        let bytes = self.bytes_of(out)?;
        self.owner.wait_to_read()?;
        // SAFETY: both sides have that many bytes, and are borrowed.
        unsafe {
            self.owner.storage.download_from(
                self.owner.place_to_read(),
                out.as_mut_ptr().cast(),
                self.as_ptr().cast(),
                bytes,
            )
        }
    }

    /// The size of a slice that is as long as the vector.
    pub(super) fn bytes_of(&self, host: &[T]) -> Result<usize> {
        Extent::of(self.len).paired(Extent::of(host.len()))?;
        Ok(size_of_val(host))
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
        if len == 0 {
            self.owner.written_by = 0;
        }
    }

    /// # Safety
    /// The first `len` slots hold items, which no work has yet to write.
    pub(crate) unsafe fn assume_len(&mut self, len: usize) {
        self.len = len;
    }

    /// Forgets all items. The capacity stays.
    pub fn clear(&mut self) {
        self.truncate(0);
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
    ///
    /// Outside a closure, indexing panics unless the vector is in host memory. Under [`Auto`](crate::Auto), `view[0]`
    /// therefore works on a machine with no GPU, and panics on one that has a GPU. To reach single items from the host
    /// under every policy, use [`get`](Self::get) and [`set`](Self::set):
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// # let on = Par;
    /// let mut numbers = Vector::from_slice(&on, &[5, 7, 11])?;
    /// numbers.set(1, 8)?;
    /// assert_eq!(numbers.get(1)?, Some(8));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn view(&self) -> View<'_, T, S> {
        // SAFETY: the items are borrowed.
        unsafe { View::new(self.items().at(self.owner.place_to_read())) }
    }

    /// All items, for writing. Indexing is as for [`view`](Self::view).
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        // SAFETY: the items are borrowed uniquely.
        unsafe { ViewMut::new(self.items_mut()) }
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
        unsafe { ViewMut::new(self.items_mut().slice(bounds)) }
    }

    /// All items, for closures that update them at the same time.
    pub fn atomic_view(&mut self) -> AtomicView<'_, T, S>
    where
        T: Atomic,
    {
        // SAFETY: the items are borrowed uniquely.
        unsafe { AtomicView::new(self.items_mut()) }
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
        unsafe { Spare::new(self.slots.at(self.owner.place_to_write()), &mut self.len, &mut self.owner.written_by) }
    }

    fn items(&self) -> Span<T, S> {
        self.slots.slice(..self.len)
    }

    fn items_mut(&mut self) -> Span<T, S> {
        self.items().at(self.owner.place_to_write())
    }

    /// All the capacity, for reading what a job has written there.
    pub(crate) fn slots(&self) -> Span<T, S> {
        self.slots.at(self.owner.place_to_read())
    }

    /// Gives the vector to another policy of the same device, with no copy. It is how a vector gets into a
    /// [`Queued`](crate::Queued) policy, out of one, or from one to another.
    ///
    /// Between two queues on a GPU the host does not wait: the later work of `on` follows the work of the old queue so
    /// far, and fails if that does. From a queue to any other policy it waits.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let sim = Sim::new();
    /// let (mut numbers, queue) = (Vector::from_slice(&sim, &[2, 1])?, sim.queued()?);
    /// numbers.hand_to(&queue)?;
    /// sort(&queue, &mut numbers)?;
    /// numbers.hand_to(&sim)?;
    /// assert!(is_sorted(&sim, &numbers)?);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`WrongPlace`](Error::WrongPlace) if `on` works on another device, and [`Poisoned`](Error::Poisoned) if either
    /// queue is known to have failed. The vector then stays where it was.
    #[doc(alias = "adopt", alias = "release")]
    #[track_caller]
    pub fn hand_to(&mut self, on: &impl Policy<Space = S>) -> Result<()> {
        self.owner.hand_to(on.to_auto().storage())
    }

    /// What another library gets the memory through.
    pub(crate) fn lease(&self) -> Result<&Lease> {
        // SAFETY: these are all the slots.
        unsafe { self.owner.lease(self.slots.first().cast(), self.capacity() * size_of::<T>()) }
    }

    /// Waits for the work of the vector's queue, if it is in one.
    #[cfg(feature = "cust")]
    pub(crate) fn wait_for_queue(&self) -> Result<()> {
        self.owner.storage.queue().map_or(Ok(()), |queue| queue.wait())
    }

    pub(crate) fn lease_mut(&mut self) -> Result<&mut Lease> {
        self.lease()?;
        Ok(self.owner.lease_mut().expect("it has been made"))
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
/// The slots are the storage's, hold items if its work so far succeeds, and nothing writes them meanwhile.
pub(crate) unsafe fn download<T: Plain, S: Space>(storage: &dyn Storage, slots: Span<T, S>) -> Result<Vec<T>> {
    let mut items = host_room::<T>(slots.len())?;
    // SAFETY: both sides have that many bytes, and the copy fills that many slots.
    unsafe {
        storage.download_from(
            slots.place(),
            items.as_mut_ptr().cast(),
            slots.first().cast(),
            slots.len() * size_of::<T>(),
        )?;
        items.set_len(slots.len());
    }
    Ok(items)
}

impl<T, S: Space> Drop for Vector<T, S> {
    fn drop(&mut self) {
        if let (Ok(layout), Some(first)) = (Layout::array::<T>(self.slots.len()), NonNull::new(self.slots.first()))
            && layout.size() > 0
        {
            // SAFETY: `with_capacity` allocated it with this layout, and no view is left.
            unsafe { self.owner.free(first.cast(), layout) }
        }
    }
}

impl<T, S: Space> fmt::Debug for Vector<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slots.slice(..self.len).at(self.owner.storage.place()).describe("Vector", f)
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
