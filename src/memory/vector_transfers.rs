//! Copies between a vector and pinned memory, for which the host does not wait.

use super::{PinnedBuffer, Vector};
use crate::{Error, Plain, Result, Space};

impl<T: Plain, S: Space> Vector<T, S> {
    /// Replaces the items with those of a buffer. Under a [`Queued`](crate::Queued) policy the copy takes its turn in the
    /// queue, and the next use of the buffer waits for it. Otherwise it has ended on return.
    ///
    /// For a copy that overlaps with other work, give it a queue of its own, and then [hand](Self::hand_to) the vector on.
    ///
    /// ```
    /// # use scramjet::{PinnedBuffer, prelude::*};
    /// # let sim = Sim::new();
    /// let (copies, work) = (sim.queued()?, sim.queued()?);
    /// let (mut host, mut items) = (PinnedBuffer::filled(&sim, 3, 5)?, Vector::with_capacity(&copies, 3)?);
    /// items.start_upload(&mut host)?;
    /// items.hand_to(&work)?;
    /// inclusive_scan_in_place(&work, &mut items, op::plus)?;
    /// items.hand_to(&copies)?;
    /// items.start_download(&mut host)?;
    /// host.wait()?;
    /// assert_eq!(*host, [5, 10, 15]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`OutputTooShort`](Error::OutputTooShort) if the items do not fit the capacity.
    pub fn start_upload(&mut self, from: &mut PinnedBuffer<T>) -> Result<()> {
        from.wait()?;
        let (needed, len) = (from.len(), self.capacity());
        if needed > len {
            return Err(Error::OutputTooShort { needed, len });
        }
        self.clear();
        if self.owner.storage.queue().is_some() {
            self.owner.wait_to_write()?;
            // SAFETY: the vector has room, and is freed in its queue's order.
            unsafe { from.start_copy(&self.owner.storage, self.slots(), false)? };
        } else {
            self.upload(0, from)?;
        }
        self.len = needed;
        Ok(())
    }

    /// Copies the items to a buffer, in the same way as [`start_upload`](Self::start_upload), which has an example. Call
    /// the buffer's [`wait`](PinnedBuffer::wait) to learn whether the work before the copy has succeeded.
    ///
    /// # Errors
    /// [`LengthMismatch`](Error::LengthMismatch) if the buffer has another length.
    pub fn start_download(&self, to: &mut PinnedBuffer<T>) -> Result<()> {
        to.wait()?;
        if self.owner.storage.queue().is_none() {
            return self.copy_to_slice(to);
        }
        self.bytes_of(to).and_then(|_| self.owner.wait_to_read())?;
        // SAFETY: the vector has that many items, and is freed in its queue's order.
        unsafe { to.start_copy(&self.owner.storage, self.slots(), true) }
    }
}
