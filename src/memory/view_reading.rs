//! A view as a slice, for code that runs where its items are.

use super::View;
use crate::{Plain, Space};
use std::slice::{Iter, SliceIndex};

/// The reading methods of a slice, for use inside a closure. Like indexing, each panics in code that does not run where
/// the memory is.
impl<'a, T: Plain, S: Space> View<'a, T, S> {
    /// The items as a slice, which has all the methods that are not repeated here.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.as_slice().ends_with(&[5, i + 6])))?, [false, true, false]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn as_slice(&self) -> &'a [T] {
        // SAFETY: the items are borrowed for `'a`, and they are in this place.
        unsafe { &*self.span.here() }
    }

    /// As [`slice::iter`]. A `for` loop also takes the view itself.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.slice(i..).iter().sum::<i32>()))?, [17, 15, 12]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn iter(&self) -> Iter<'a, T> {
        self.as_slice().iter()
    }

    /// As [`slice::get`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.get(2 * i).copied()))?, [Some(2), Some(5), None]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&'a I::Output> {
        self.as_slice().get(index)
    }

    /// As [`slice::first`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.slice(i..2).first().copied()))?, [Some(2), Some(3), None]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn first(&self) -> Option<&'a T> {
        self.as_slice().first()
    }

    /// As [`slice::last`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.slice(..i).last().copied()))?, [None, Some(2), Some(3)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn last(&self) -> Option<&'a T> {
        self.as_slice().last()
    }

    /// As [`slice::contains`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.contains(&i)))?, [false, false, true]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        // The slice's own method calls a function for bytes that has no bitcode.
        self.iter().any(|other| other == item)
    }

    /// As [`slice::binary_search`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.binary_search(&(i + 3))))?, [Ok(1), Err(2), Ok(2)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn binary_search(&self, item: &T) -> Result<usize, usize>
    where
        T: Ord,
    {
        self.as_slice().binary_search(item)
    }

    /// As [`slice::partition_point`].
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[2, 3, 5, 7])?;
    /// let view = primes.view();
    /// assert_eq!(to_vec(&Par, tabulated(3, move |i| view.partition_point(|&p| p < 3 * i)))?, [0, 1, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    #[inline]
    pub fn partition_point(&self, pred: impl FnMut(&T) -> bool) -> usize {
        self.as_slice().partition_point(pred)
    }
}

impl<'a, T: Plain, S: Space> IntoIterator for View<'a, T, S> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    #[track_caller]
    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}
