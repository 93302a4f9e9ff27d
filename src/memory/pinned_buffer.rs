//! Host memory that a GPU copies at the speed of the bus.

use super::Vector;
use crate::backend::PinnedHeap;
use crate::range::sealed::Writable;
use crate::{Host, Plain, Policy, Result, Seq};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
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
pub struct PinnedBuffer<T>(Vector<T, Host>);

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
        Ok(Self(items))
    }
}

impl<T: Plain> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the items are on the host, and are borrowed.
        unsafe { slice::from_raw_parts(self.0.as_ptr(), self.0.len()) }
    }
}

impl<T: Plain> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the items are on the host, and are borrowed uniquely.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr(), self.0.len()) }
    }
}

impl<T: Plain + fmt::Debug> fmt::Debug for PinnedBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}
