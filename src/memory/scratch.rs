//! Memory of the caller's for calls to work in.

use crate::base::Place;
use crate::range::extent::RangeError;
use crate::{Policy, Result, Space, Vector};
use scramjet_kernels::range::Address;
use std::fmt;

/// Bytes in a policy's memory for [plans](crate::plan) or a [`WithScratch`](crate::WithScratch) to work in.
///
/// They carry nothing from one run to the next.
#[doc(alias = "d_temp_storage", alias = "workspace")]
pub struct Scratch<S: Space> {
    first: Address<u8>,
    len: usize,
    place: Place,
    owner: Option<Vector<u8, S>>,
}

impl<S: Space> Scratch<S> {
    /// Allocates `bytes` bytes, as a [`Vector`] would.
    ///
    /// # Errors
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if there is no room.
    pub fn new(on: &impl Policy<Space = S>, bytes: usize) -> Result<Self> {
        let mut owner = Vector::with_capacity(on, bytes)?;
        Ok(Self { first: Address::new(owner.as_mut_ptr()), len: bytes, place: on.place(), owner: Some(owner) })
    }

    /// Scratch in memory that something else owns. It need not be aligned or initialised.
    ///
    /// # Safety
    /// The policy can read and write `bytes` bytes at `first`. Nothing else uses them for as long as the scratch lives,
    /// or a run that did not wait is at work. Afterwards they count as not initialised.
    pub unsafe fn from_raw_parts(on: &impl Policy<Space = S>, first: *mut u8, bytes: usize) -> Self {
        Self { first: Address::new(first), len: bytes, place: on.place(), owner: None }
    }

    /// The number of bytes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first byte, for code that runs in `place`.
    pub(crate) fn first_in(&mut self, place: Place) -> Result<*mut u8, RangeError> {
        // A reset moves a queue's memory to a new place.
        self.place = self.owner.as_ref().map_or(self.place, |owner| owner.owner.storage.place());
        if place == self.place {
            Ok(self.first.at(0))
        } else {
            Err(RangeError::WrongPlace { data: self.place, code: place })
        }
    }
}

impl<S: Space> fmt::Debug for Scratch<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").field("len", &self.len).field("place", &self.place).finish_non_exhaustive()
    }
}
