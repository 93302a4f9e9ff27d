//! Host memory that a GPU copies at the speed of the bus.

use super::{Span, Vector};
use crate::backend::{PinnedHeap, Storage};
use crate::base::Place;
use crate::driver::Event;
use crate::range::sealed::Writable;
use crate::{Host, Plain, Policy, Result, Seq, Space};
use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};
use std::{fmt, slice};

/// A slice in page-locked host memory, which [`Vector::copy_from_slice`] and [`Vector::copy_to_slice`] reach at the
/// full speed of the bus and with no work for the CPU.
///
/// Making one is slow, and dropping one waits for the whole GPU, so keep it for many copies.
///
/// ```
/// # use scramjet::prelude::*;
/// # let on = Sim::new();
/// let mut host = scramjet::PinnedBuffer::filled(&on, 3, 0)?;
/// host[0] = 7;
/// let mut items = Vector::from_slice(&on, &host)?;
/// items.copy_from_slice(&[4, 5, 6])?;
/// items.copy_to_slice(&mut host)?;
/// assert_eq!(reduce(&Par, &host, 0, op::plus)?, 15);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "cudaMallocHost", alias = "cudaHostAlloc")]
pub struct PinnedBuffer<T> {
    /// It is dropped first, which waits for the copy.
    pending: Option<Pending>,
    items: Vector<T, Host>,
    /// What the items become if a copy into them fails.
    filler: T,
}

/// A copy that a queue may not have finished.
struct Pending {
    storage: Arc<dyn Storage>,
    place: Place,
    end: Result<Option<Event>>,
    is_download: bool,
    outcome: OnceLock<Result<()>>,
}

impl Pending {
    /// Waits for the copy, and tells whether the buffer has items.
    fn wait(&self) -> Result<()> {
        let outcome = self.outcome.get_or_init(|| {
            let queue = self.storage.queue().expect("only a queue leaves a copy pending");
            match &self.end {
                Ok(event) => event.as_ref().map_or(Ok(()), Event::synchronize)?,
                Err(_) => queue.wait()?,
            }
            if self.is_download { queue.check(self.place) } else { Ok(()) }
        });
        outcome.clone()
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.is_download = false;
        _ = self.wait();
    }
}

// As with a vector, a panic leaves a storage that still works.
impl UnwindSafe for Pending {}
impl RefUnwindSafe for Pending {}

impl<T: Plain> PinnedBuffer<T> {
    /// `len` copies of `value`. If the policy has no GPU, they are in ordinary memory.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if that much cannot be pinned.
    /// [`LimitExceeded`](crate::Error::LimitExceeded) if a GPU is to pin items that are aligned to more than 256 bytes.
    pub fn filled(on: &impl Policy, len: usize, value: T) -> Result<Self> {
        let mut items = match on.storage().stream() {
            Some(stream) => Vector::in_storage(Arc::new(PinnedHeap(stream.gpu)), len)?,
            None => Vector::with_capacity(&Seq, len)?,
        };
        let first: *mut T = items.as_mut_ptr();
        // SAFETY: the vector has `len` slots in host memory, and each is written.
        unsafe {
            (0..len).for_each(|i| first.add(i).write(value));
            Writable::commit(&mut items.spare(), len);
        }
        Ok(Self { pending: None, items, filler: value })
    }

    /// Waits for a copy that [`Vector::start_upload`] or [`Vector::start_download`] began. Any use of the slice does so too.
    ///
    /// # Errors
    /// [`Poisoned`](crate::Error::Poisoned) if the queue of a download has failed. The items are then as when the buffer
    /// was made. Until this has been called, using the slice after such a failure panics.
    pub fn wait(&mut self) -> Result<()> {
        let outcome = self.pending.take().map_or(Ok(()), |pending| pending.wait());
        let first = self.items.as_mut_ptr();
        // SAFETY: the copy is over, and the slots are borrowed uniquely.
        outcome.inspect_err(|_| (0..self.items.len()).for_each(|i| unsafe { first.add(i).write(self.filler) }))
    }

    /// Adds a copy of all items, from or to the front of `slots`, to the queue of the storage.
    ///
    /// # Safety
    /// No copy is pending. The slots are the queue's and are enough, and hold items for a download.
    pub(super) unsafe fn start_copy<S: Space>(
        &mut self,
        storage: &Arc<dyn Storage>,
        slots: Span<T, S>,
        is_download: bool,
    ) -> Result<()> {
        let (queue, bytes) = (storage.queue().expect("the storage has a queue"), size_of_val::<[T]>(self));
        let (host, device) = (self.items.as_mut_ptr().cast(), slots.first().cast());
        let (to, from) = if is_download { (host, device) } else { (device, host) };
        if bytes > 0 {
            // SAFETY: the caller's promise, and the buffer waits for the copy before its memory is used or freed.
            unsafe { queue.start_copy(to, from, bytes)? };
        }
        let (storage, place, end) = (storage.clone(), slots.place(), queue.mark());
        self.pending = Some(Pending { storage, place, end, is_download, outcome: OnceLock::new() });
        Ok(())
    }

    #[track_caller]
    fn expect_items(&self) {
        if let Some(Err(error)) = self.pending.as_ref().map(Pending::wait) {
            panic!("a copy to this buffer has failed, which its `wait` would have told: {error}");
        }
    }
}

impl<T: Plain> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.expect_items();
        // SAFETY: the items are on the host, and are borrowed.
        unsafe { slice::from_raw_parts(self.items.as_ptr(), self.items.len()) }
    }
}

impl<T: Plain> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.expect_items();
        // SAFETY: the items are on the host, and are borrowed uniquely.
        unsafe { slice::from_raw_parts_mut(self.items.as_mut_ptr(), self.items.len()) }
    }
}

impl<T: Plain + fmt::Debug> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}
