//! The algorithms that change the length of a vector.

use crate::base::combinator::not;
use crate::range::{Input, Range, constant};
use crate::{Plain, Policy, Result, Space, Vector, copy, remove_if, unique};

impl<T: Plain, S: Space> Vector<T, S> {
    /// Appends the items of a range. The capacity grows as in [`extend_from_slice`](Self::extend_from_slice).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[7])?;
    /// numbers.extend(&Par, 0..3)?;
    /// assert_eq!(numbers.to_vec()?, [7, 0, 1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room. The items are then as they were.
    /// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
    #[scramjet_macros::algorithm]
    pub fn extend(&mut self, on: &impl Policy<Space = S>, input: impl Input<S, Item = T>) -> Result<()> {
        let input = input.into_range();
        self.reserve_amply(input.try_len()?)?;
        copy(on, input, self.spare())
    }

    /// Cuts the vector to `len` items, or appends copies of `value` up to that length. The capacity grows as in
    /// [`reserve`](Self::reserve).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[1, 2])?;
    /// numbers.resize(&Par, 4, 0)?;
    /// assert_eq!(numbers.to_vec()?, [1, 2, 0, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room. The items are then as they were.
    #[scramjet_macros::algorithm]
    pub fn resize(&mut self, on: &impl Policy<Space = S>, len: usize, value: T) -> Result<()> {
        let additional = len.saturating_sub(self.len());
        self.reserve(additional)?;
        copy(on, constant(value), self.spare().take(additional))?;
        self.truncate(len);
        Ok(())
    }

    /// Keeps only the items for which `pred` holds, in order. It works in place, as [`remove_if`] does, and the
    /// capacity stays.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[-1, 5, -2, 7])?;
    /// numbers.retain(&Par, |x| x > 0)?;
    /// assert_eq!(numbers.to_vec()?, [5, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "erase_if")]
    #[scramjet_macros::algorithm]
    pub fn retain(&mut self, on: &impl Policy<Space = S>, pred: impl Fn(T) -> bool + Plain) -> Result<()> {
        remove_if(on, &mut *self, not(pred)).map(|kept| self.truncate(kept))
    }

    /// Keeps only the first item of each run of adjacent equal items. It works in place, as [`unique`] does, and the
    /// capacity stays.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[4, 4, 1, 4, 4])?;
    /// numbers.dedup(&Par)?;
    /// assert_eq!(numbers.to_vec()?, [4, 1, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn dedup(&mut self, on: &impl Policy<Space = S>) -> Result<()>
    where
        T: PartialEq,
    {
        unique(on, &mut *self).map(|kept| self.truncate(kept))
    }
}
