//! What moves bytes between ranks.

#[cfg(feature = "mpi")]
mod mpi;
#[cfg(feature = "nccl")]
mod nccl;
#[cfg(feature = "nccl")]
mod nccl_library;
mod threads;

#[cfg(feature = "mpi")]
pub use self::mpi::Mpi;
#[cfg(feature = "nccl")]
pub use nccl::{Nccl, NcclId};
pub use threads::Threads;

use crate::Result;
use scramjet::Auto;
use std::ops::Range;

/// All ranks call the same methods in the same order. After an [`Engine`](crate::Error::Engine) error, none is called.
pub trait Engine {
    fn rank(&self) -> usize;

    fn size(&self) -> usize;

    /// A policy in whose memory the buffers of [`all_to_all`](Self::all_to_all) must be, unless any will do.
    fn memory(&self) -> Option<Auto>;

    /// The bytes of all ranks, one after the other. Each gives as many.
    fn all_gather(&mut self, own: &[u8]) -> Result<Vec<u8>>;

    /// Sends each rank its part of one buffer, and fills each rank's part of the other with what that rank sends.
    ///
    /// # Safety
    /// The parts are valid, and nothing else writes them or reads those that are received. What a rank sends to another
    /// is as long as what that receives from it. This rank's own parts are empty.
    unsafe fn all_to_all(&mut self, send: &Buffer, receive: &Buffer) -> Result<()>;
}

/// The other ranks. Each rank starts with another one, so that no link carries all at once.
fn others(rank: usize, size: usize) -> impl Iterator<Item = usize> {
    (1..size).map(move |step| (rank + step) % size)
}

/// Bytes in a policy's memory, with a part for each rank. The bytes may include padding.
#[derive(Clone)]
pub struct Buffer {
    pub on: Auto,
    pub first: *mut u8,
    pub parts: Vec<Range<usize>>,
}

impl Buffer {
    /// The first byte and the length of a rank's part.
    pub fn part(&self, rank: usize) -> (*mut u8, usize) {
        (self.first.wrapping_add(self.parts[rank].start), self.parts[rank].len())
    }

    /// Copies a part to one of another buffer.
    ///
    /// # Safety
    /// Both parts are valid and as long, and no other work uses them.
    pub unsafe fn copy_part(&self, rank: usize, to: &Self, its_rank: usize) -> scramjet::Result<()> {
        let (from, bytes) = self.part(rank);
        // SAFETY: the caller's promise.
        unsafe { crate::internal::copy_bytes((&to.on, to.part(its_rank).0), (&self.on, from), bytes) }
    }
}
