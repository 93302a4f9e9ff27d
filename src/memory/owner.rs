//! The part of a vector that does not depend on its type: where its memory came from, and who else is using it.

use crate::backend::Storage;
use crate::base::Place;
use crate::driver::Lease;
use crate::{Error, Result};
use std::alloc::Layout;
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

pub(super) struct Owner {
    pub storage: Arc<dyn Storage>,
    /// There is one once another library has been given the memory.
    lease: OnceLock<Box<Lease>>,
}

impl Owner {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self { storage, lease: OnceLock::new() }
    }

    /// Waits for other libraries' writes.
    pub fn wait_to_read(&self) -> Result<()> {
        self.lease.get().zip(self.storage.stream()).map_or(Ok(()), |(lease, own)| lease.wait_to_read(own))
    }

    /// Waits for other libraries' reads and writes.
    pub fn wait_to_write(&mut self) -> Result<()> {
        self.lease.get_mut().zip(self.storage.stream()).map_or(Ok(()), |(lease, own)| lease.wait_to_write(own))
    }

    /// # Safety
    /// These are all the bytes of the vector.
    pub unsafe fn lease(&self, first: *mut u8, bytes: usize) -> Result<&Lease> {
        if let Some(lease) = self.lease.get() {
            return Ok(lease);
        }
        let elsewhere = || Error::WrongPlace { data: format!("{:?}", self.storage.place()), policy: "a GPU".into() };
        let gpu = self.storage.stream().ok_or_else(elsewhere)?.gpu;
        // SAFETY: the caller's promise, and `free` waits.
        let lease = unsafe { Lease::new(&gpu.enter()?, first, bytes)? };
        Ok(self.lease.get_or_init(|| Box::new(lease)))
    }

    pub fn lease_mut(&mut self) -> Option<&mut Lease> {
        self.lease.get_mut().map(Box::as_mut)
    }

    /// Gives the memory back, unless work on it may not be over.
    ///
    /// # Safety
    /// As for [`Storage::free`].
    pub unsafe fn free(&mut self, first: NonNull<u8>, layout: Layout) {
        if self.storage.place().after(self.wait_to_write()) != Place::BUSY {
            // SAFETY: the caller's promise.
            unsafe { self.storage.free(first, layout) }
        }
    }
}
