//! The adaptors of a view, on the vector itself.

use super::{Subviews, Vector, View};
use crate::range::{
    Chain, CheckedCast, Counting, IntoRange, Map, Permute, Range, Rev, Skip, StepBy, Take, Transposed, Zip,
};
use crate::{Integer, Plain, Space};

/// Each of these adaptors borrows the vector and reads it. To write through one, call it on
/// [`view_mut`](Self::view_mut) or [`spare`](Self::spare).
impl<T: Plain, S: Space> Vector<T, S> {
    /// [`Range::map`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.map(|x| x * 10))?, [10, 20, 30, 40]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn map<U: Plain, F: Fn(T) -> U + Plain>(&self, f: F) -> Map<View<'_, T, S>, F> {
        self.view().map(f)
    }

    /// [`Range::enumerate`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.enumerate())?, [(0, 1), (1, 2), (2, 3), (3, 4)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn enumerate(&self) -> Zip<(Counting<usize>, View<'_, T, S>)> {
        self.view().enumerate()
    }

    /// [`Range::take`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.take(2))?, [1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn take(&self, n: usize) -> Take<View<'_, T, S>> {
        self.view().take(n)
    }

    /// [`Range::skip`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.skip(2))?, [3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn skip(&self, n: usize) -> Skip<View<'_, T, S>> {
        self.view().skip(n)
    }

    /// [`Range::rev`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.rev())?, [4, 3, 2, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn rev(&self) -> Rev<View<'_, T, S>> {
        self.view().rev()
    }

    /// [`Range::step_by`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.step_by(2))?, [1, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn step_by(&self, step: usize) -> StepBy<View<'_, T, S>> {
        self.view().step_by(step)
    }

    /// [`Range::chain`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.chain(8..10))?, [1, 2, 3, 4, 8, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn chain<B: IntoRange<Item = T>>(&self, back: B) -> Chain<View<'_, T, S>, B::Range> {
        self.view().chain(back)
    }

    /// [`Range::permute`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.permute(&[3, 0]))?, [4, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    pub fn permute<I: IntoRange<Item: Integer>>(&self, indices: I) -> Permute<View<'_, T, S>, I::Range> {
        self.view().permute(indices)
    }

    /// [`Range::transposed`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.transposed(2, 2))?, [1, 3, 2, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn transposed(&self, rows: usize, columns: usize) -> Transposed<View<'_, T, S>> {
        self.view().transposed(rows, columns)
    }

    /// [`Range::checked_cast`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.checked_cast::<u8>())?, [1, 2, 3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    pub fn checked_cast<J: Integer>(&self) -> CheckedCast<View<'_, T, S>, J>
    where
        T: Integer,
    {
        self.view().checked_cast()
    }

    /// [`View::chunks`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.chunks(3).map(|row| row.iter().sum::<i32>()))?, [6, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn chunks(&self, size: usize) -> Subviews<'_, T, S> {
        self.view().chunks(size)
    }

    /// [`View::windows`] of the items, for reading.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let numbers = Vector::from_slice(&Par, &[1, 2, 3, 4])?;
    /// assert_eq!(to_vec(&Par, numbers.windows(2).map(|pair| pair[0] * pair[1]))?, [2, 6, 12]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn windows(&self, size: usize) -> Subviews<'_, T, S> {
        self.view().windows(size)
    }
}
