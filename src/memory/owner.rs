//! The part of a vector that does not depend on its type: where its memory came from, and who else is using it.

use crate::backend::Storage;
use crate::backend::queue::{Queue, give_back, hand_over};
use crate::base::Place;
use crate::driver::Lease;
use crate::range::extent::RangeError;
use crate::{Error, Result};
use std::alloc::Layout;
use std::mem;
use std::ptr::{self, NonNull};
use std::sync::{Arc, OnceLock};

pub(super) struct Owner {
    pub storage: Arc<dyn Storage>,
    /// There is one once another library has been given the memory.
    lease: OnceLock<Box<Lease>>,
    /// Where the memory came from, if it has been handed to another storage since.
    home: Option<Arc<dyn Storage>>,
    /// In a queue, the number of the last call on which it depends that all items are written; or 0.
    pub written_by: u64,
}

impl Owner {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self { storage, lease: OnceLock::new(), home: None, written_by: 0 }
    }

    /// The place of the memory, given the wait for other libraries.
    #[inline]
    fn place_after(&self, waited: Result<()>) -> Place {
        // A reset marks what is lost before it changes the place, so they are read in the other order.
        let place = self.storage.place().after(waited);
        if self.check_written().is_ok() { place } else { Place::LOST }
    }

    pub fn place_to_read(&self) -> Place {
        self.place_after(self.wait_for_writers())
    }

    pub fn place_to_write(&mut self) -> Place {
        let waited = self.wait_for_users();
        self.place_after(waited)
    }

    #[inline]
    pub fn check_written(&self) -> Result<()> {
        self.storage.queue().map_or(Ok(()), |queue| queue.check_written(self.written_by))
    }

    /// Makes sure that the items can be read, after the storage's own work.
    pub fn wait_to_read(&self) -> Result<()> {
        self.check_written().and_then(|()| self.wait_for_writers())
    }

    /// Makes sure that the items can be changed, after the storage's own work.
    pub fn wait_to_write(&mut self) -> Result<()> {
        self.check_written().and_then(|()| self.wait_for_users())
    }

    /// Makes `to` the storage, whose work then follows that of the old one.
    #[track_caller]
    pub fn hand_to(&mut self, to: Arc<dyn Storage>) -> Result<()> {
        let machine = |storage: &dyn Storage| storage.queue().map_or_else(|| storage.place(), Queue::machine);
        let (data, code) = (machine(&*self.storage), machine(&*to));
        if data != code {
            return Err(RangeError::WrongPlace { data, code }.into());
        }
        if self.storage.queue().map(ptr::from_ref) != to.queue().map(ptr::from_ref) {
            self.wait_to_write()?;
            let written_by = hand_over(&*self.storage, &*to)?;
            // Another thread may have reset the old queue meanwhile.
            self.check_written()?;
            let from = mem::replace(&mut self.storage, to);
            (self.home, self.written_by) = (self.home.take().or(Some(from)), written_by);
        }
        Ok(())
    }

    /// Waits for other libraries' writes.
    fn wait_for_writers(&self) -> Result<()> {
        self.lease.get().zip(self.storage.stream()).map_or(Ok(()), |(lease, own)| lease.wait_to_read(own))
    }

    /// Waits for other libraries' reads and writes.
    fn wait_for_users(&mut self) -> Result<()> {
        self.lease.get_mut().zip(self.storage.stream()).map_or(Ok(()), |(lease, own)| lease.wait_to_write(own))
    }

    /// # Safety
    /// These are all the bytes of the vector.
    pub unsafe fn lease(&self, first: *mut u8, bytes: usize) -> Result<&Lease> {
        if let Some(queue) = self.storage.queue() {
            queue.spoil_loops();
            queue.wait().and_then(|()| self.check_written())?;
        }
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
        if self.storage.place().after(self.wait_for_users()) != Place::BUSY
            && self.home.as_ref().is_none_or(|home| give_back(&*self.storage, &**home))
        {
            // SAFETY: the caller's promise, and the free follows the work of whoever had the memory last.
            unsafe { self.home.as_ref().unwrap_or(&self.storage).free(first, layout) }
        }
    }
}
