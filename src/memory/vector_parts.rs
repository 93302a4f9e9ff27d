//! Single items and parts of a vector, from the host. Each call is one transfer, and needs no kernel.

use super::Vector;
use crate::{Error, Plain, Result, Space};

impl<T: Plain, S: Space> Vector<T, S> {
    /// Item `i`, or `None` past the end. On a GPU each call waits for a transfer, so read many items with
    /// [`to_vec`](crate::to_vec) of a [`slice`](Self::slice).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let primes = Vector::from_slice(&Par, &[5, 7, 11])?;
    /// assert_eq!((primes.get(1)?, primes.get(3)?), (Some(7), None));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn get(&self, i: usize) -> Result<Option<T>> {
        if i >= self.len {
            return Ok(None);
        }
        // SAFETY: there is such an item.
        Ok(unsafe { self.download(i, 1) }?.pop())
    }

    /// The first item, or `None` if there are none.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Vector::from_slice(&Par, &[5, 7, 11])?.first()?, Some(5));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn first(&self) -> Result<Option<T>> {
        self.get(0)
    }

    /// The last item, or `None` if there are none.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Vector::from_slice(&Par, &[5, 7, 11])?.last()?, Some(11));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn last(&self) -> Result<Option<T>> {
        self.len.checked_sub(1).map_or(Ok(None), |i| self.get(i))
    }

    /// Replaces item `i`. On a GPU each call waits for a transfer.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[5, 7, 11])?;
    /// numbers.set(1, 8)?;
    /// assert_eq!(numbers.to_vec()?, [5, 8, 11]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](Error::InvalidArgument) if there is no item `i`.
    pub fn set(&mut self, i: usize, item: T) -> Result<()> {
        let len = self.len;
        if i >= len {
            return Err(Error::invalid_argument(format!("the index {i} is out of bounds: the vector has {len} items")));
        }
        self.upload(i, &[item])
    }

    /// Replaces the items from `start` on with those of the host. The others stay as they are.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::filled(&Par, 4, 0)?;
    /// numbers.copy_from_slice_at(1, &[7, 8])?;
    /// assert_eq!(numbers.to_vec()?, [0, 7, 8, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutputTooShort`](Error::OutputTooShort) if they would go past the last item. Nothing is then written.
    pub fn copy_from_slice_at(&mut self, start: usize, items: &[T]) -> Result<()> {
        match start.checked_add(items.len()) {
            Some(end) if end <= self.len => self.upload(start, items),
            end => Err(Error::OutputTooShort { needed: end.unwrap_or(usize::MAX), len: self.len }),
        }
    }
}
