//! Copies of a vector, and more room for one. New memory comes from where the old came from, and no kernel runs.

use super::Vector;
use crate::{Error, Plain, Result, Space};

impl<T: Plain, S: Space> Vector<T, S> {
    /// A copy of the items in the same place, with no spare capacity.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[3, 1, 2])?;
    /// let unsorted = numbers.try_clone()?;
    /// sort(&Par, &mut numbers)?;
    /// assert_eq!(unsorted.to_vec()?, [3, 1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](Error::OutOfMemory) if there is no room for a copy of the items.
    #[doc(alias = "clone")]
    pub fn try_clone(&self) -> Result<Self> {
        self.copy_with_capacity(self.len)
    }

    /// Makes room for `additional` more items. If the capacity is too small, the items move to new memory in which
    /// [`spare`](Self::spare) has exactly that many slots.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[1, 2])?;
    /// numbers.reserve(3)?;
    /// fill(&Par, numbers.spare(), 9)?;
    /// assert_eq!(numbers.to_vec()?, [1, 2, 9, 9, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](Error::OutOfMemory) if there is no room. The vector is then as it was.
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        let needed = self.len.checked_add(additional).ok_or(Error::OutOfMemory { bytes: usize::MAX })?;
        if needed > self.capacity() {
            *self = self.copy_with_capacity(needed)?;
        }
        Ok(())
    }

    /// Appends host items. A vector that must grow at least doubles its capacity if there is memory for that, so many
    /// calls take time in proportion to their items.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut numbers = Vector::from_slice(&Par, &[1, 2])?;
    /// numbers.extend_from_slice(&[3, 4])?;
    /// assert_eq!(numbers.to_vec()?, [1, 2, 3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutOfMemory`](Error::OutOfMemory) if there is no room. The vector is then as it was.
    #[doc(alias = "push", alias = "push_back")]
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<()> {
        self.reserve_amply(items.len())?;
        self.upload(self.len, items)?;
        self.len += items.len();
        Ok(())
    }

    /// As [`reserve`](Self::reserve), but a vector that must grow tries to double.
    pub(crate) fn reserve_amply(&mut self, additional: usize) -> Result<()> {
        let (spare, doubled) = (self.capacity() - self.len, self.capacity().saturating_mul(2) - self.len);
        if spare < additional && additional < doubled {
            match self.reserve(doubled) {
                Err(Error::OutOfMemory { .. } | Error::ScratchTooSmall { .. }) => {}
                outcome => return outcome,
            }
        }
        self.reserve(additional)
    }

    fn copy_with_capacity(&self, capacity: usize) -> Result<Self> {
        assert!(capacity >= self.len, "a copy has room for the items");
        self.owner.wait_to_read()?;
        let (mut copy, bytes) = (Self::in_storage(self.owner.storage.clone(), capacity)?, self.len * size_of::<T>());
        if bytes > 0 {
            // SAFETY: both sides have that many bytes in this storage, and one of them is new.
            unsafe { self.owner.storage.copy(copy.as_mut_ptr().cast(), self.as_ptr().cast(), bytes)? };
        }
        (copy.len, copy.owner.written_by) = (self.len, self.owner.written_by);
        Ok(copy)
    }
}
