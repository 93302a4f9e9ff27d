//! Items that are borrowed for reading.

use super::span::Span;
use crate::range::sealed::{Access, RawParts, impl_range};
use crate::{Plain, Policy, Space};
use scramjet_kernels::range::Memory;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, RangeBounds};
use std::slice::SliceIndex;

/// A `&[T]` in the memory of a policy. It is a range, and a `move` closure can capture it and index it.
///
/// `view[i]` is an item and `view[a..b]` an ordinary slice. Both panic out of bounds, and in code that does not run
/// where the memory is. So outside a closure, index only host memory: see [`Vector::view`](crate::Vector::view).
///
/// ```
/// # use scramjet::prelude::*;
/// let prices = Vector::from_slice(&Par, &[5, 7, 11])?;
/// let price = prices.view();
/// assert_eq!(reduce(&Par, (&[2, 0, 2]).into_range().map(move |id: usize| price[id]), 0, op::plus)?, 27);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[must_use = "ranges are lazy"]
pub struct View<'a, T, S: Space> {
    pub(super) span: Span<T, S>,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T: Plain, S: Space> View<'a, T, S> {
    /// # Safety
    /// The slots hold items if a policy works in their place, and nothing writes or frees them for `'a`.
    pub(crate) unsafe fn new(span: Span<T, S>) -> Self {
        Self { span, borrow: PhantomData }
    }

    /// A view of memory that something else owns.
    ///
    /// # Safety
    /// `len` valid, aligned items lie at `first`, in memory that the policy can reach. Nothing writes or frees them
    /// for `'a`, or under a queue until that has been waited for. If they take no bytes, `first` may be null.
    pub unsafe fn from_raw_parts(on: &impl Policy<Space = S>, first: *const T, len: usize) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self::new(Span::new(first.cast_mut(), len, on.place())) }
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
    pub fn as_ptr(&self) -> *const T {
        self.span.first()
    }

    /// Some of the items. It works in any place, since it touches none of them.
    ///
    /// # Panics
    /// If the bounds are reversed or go past the end.
    #[track_caller]
    pub fn slice(&self, bounds: impl RangeBounds<usize>) -> View<'a, T, S> {
        Self { span: self.span.slice(bounds), ..*self }
    }
}

impl<T, S: Space, I: SliceIndex<[T]>> Index<I> for View<'_, T, S> {
    type Output = I::Output;

    #[track_caller]
    #[inline]
    fn index(&self, index: I) -> &I::Output {
        // SAFETY: the view borrows the items, and they are in this place.
        let items = unsafe { &*self.span.here() };
        &items[index]
    }
}

impl<T, S: Space> Clone for View<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Space> Copy for View<'_, T, S> {}

impl<T, S: Space> fmt::Debug for View<'_, T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span.describe("View", f)
    }
}

// SAFETY: the span is borrowed and holds items, as `new` demands.
impl_range! {
    unsafe impl[T: Plain, S: Space] View<'_, T, S> {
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
    impl In<S> {}
}
