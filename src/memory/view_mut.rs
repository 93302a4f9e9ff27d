//! Items that are borrowed for writing.

use super::span::Span;
use super::{Atomic, AtomicView, View};
use crate::range::sealed::{Access, RawParts, impl_range};
use crate::{Plain, Policy, Space};
use scramjet_kernels::range::Memory;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, RangeBounds};
use std::slice::SliceIndex;

/// A `&mut [T]` in the memory of a policy: an output, or data to change in place.
///
/// Pass `&mut view` to keep it for another call, and `&view` to read it. Indexing is as for a [`View`].
///
/// ```
/// # use scramjet::prelude::*;
/// let mut numbers = Vector::from_slice(&Par, &[4, 3, 2, 1])?;
/// sort(&Par, numbers.slice_mut(1..))?;
/// assert_eq!(numbers.to_vec()?, [4, 1, 2, 3]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[must_use = "ranges are lazy"]
pub struct ViewMut<'a, T, S: Space> {
    span: Span<T, S>,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Plain, S: Space> ViewMut<'a, T, S> {
    /// # Safety
    /// The slots hold items if a policy works in their place, and nothing else uses them for `'a`.
    pub(crate) unsafe fn new(span: Span<T, S>) -> Self {
        Self { span, borrow: PhantomData }
    }

    /// A view of memory that something else owns.
    ///
    /// # Safety
    /// `len` valid, aligned items lie at `first`, in memory that the policy can reach. Nothing else uses or frees them
    /// for `'a`, or under a queue until that has been waited for. If they take no bytes, `first` may be null.
    pub unsafe fn from_raw_parts(on: &impl Policy<Space = S>, first: *mut T, len: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::new(Span::new(first, len, on.place())) }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.span.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The address of the first item, in the policy's memory.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.span.first()
    }

    /// All items, for reading.
    pub fn view(&self) -> View<'_, T, S> {
        // SAFETY: this view is borrowed.
        unsafe { View::new(self.span) }
    }

    /// All items, for writing, while this view is kept for later.
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        self.slice_mut(..)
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
        // SAFETY: this view is borrowed uniquely.
        unsafe { ViewMut::new(self.span.slice(bounds)) }
    }

    /// The items before `mid` and the rest, so that one call can use two parts of a vector.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[1, 2, 0, 0])?;
    /// let (front, back) = numbers.view_mut().split_at(2);
    /// copy(&Par, &front, back)?;
    /// assert_eq!(numbers.to_vec()?, [1, 2, 1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `mid` is past the end.
    #[track_caller]
    pub fn split_at(self, mid: usize) -> (Self, Self) {
        // SAFETY: this view is used up, and its parts do not overlap.
        unsafe { (Self::new(self.span.slice(..mid)), Self::new(self.span.slice(mid..))) }
    }

    /// All items, for closures that update them at the same time.
    pub fn atomic_view(&mut self) -> AtomicView<'_, T, S>
    where
        T: Atomic,
    {
        // SAFETY: this view is borrowed uniquely.
        unsafe { AtomicView::new(self.span) }
    }
}

impl<T, S: Space, I: SliceIndex<[T]>> Index<I> for ViewMut<'_, T, S> {
    type Output = I::Output;

    #[track_caller]
    #[inline]
    fn index(&self, index: I) -> &I::Output {
        // SAFETY: the view is borrowed, and its items are in this place.
        let items = unsafe { &*self.span.here() };
        &items[index]
    }
}

impl<T, S: Space, I: SliceIndex<[T]>> IndexMut<I> for ViewMut<'_, T, S> {
    #[track_caller]
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        // SAFETY: the view is borrowed uniquely, and its items are in this place.
        let items = unsafe { &mut *self.span.here() };
        &mut items[index]
    }
}

impl<T, S: Space> fmt::Debug for ViewMut<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span.describe("ViewMut", f)
    }
}

// SAFETY: the span is borrowed uniquely and holds items, as `new` demands.
impl_range! {
    unsafe impl[T: Plain, S: Space] ViewMut<'_, T, S> {
        type Item = T;
        type Raw = Memory<T>;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Memory<T>> {
            range.span.raw_parts(access)
        }
    }
    impl Readable {
        const CONTIGUOUS: bool = true;

        fn first_item(raw: Memory<T>) -> Option<*const T> {
            Some(raw.0.at(0))
        }
    }
    impl Writable {
        const VERBATIM: bool = true;
    }
    impl In<S> {}
}
