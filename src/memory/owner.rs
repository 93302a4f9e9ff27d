//! The part of a vector that does not depend on its type: where its memory came from, and who else is using it.

use crate::backend::Storage;
use crate::backend::queue::{give_back, hand_over};
use crate::base::Place;
use crate::driver::{Follower, Lease};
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
        let (data, code) = (self.storage.machine(), to.machine());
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

    /// Waits for other libraries' writes. Under a queue, only its stream does.
    fn wait_for_writers(&self) -> Result<()> {
        self.lease.get().map_or(Ok(()), |lease| follower(&*self.storage).map_or(Ok(()), |own| lease.wait_to_read(own)))
    }

    /// The same for their reads and writes.
    fn wait_for_users(&mut self) -> Result<()> {
        let Some(lease) = self.lease.get_mut() else { return Ok(()) };
        follower(&*self.storage).map_or(Ok(()), |own| lease.wait_to_write(own))
    }

    /// # Safety
    /// These are all the bytes of the vector.
    pub unsafe fn lease(&self, first: *mut u8, bytes: usize) -> Result<&Lease> {
        let elsewhere = || Error::WrongPlace { data: format!("{:?}", self.storage.place()), policy: "a GPU".into() };
        let own = follower(&*self.storage).ok_or_else(elsewhere)?;
        let lease = match self.lease.get() {
            Some(lease) => lease,
            None => {
                // SAFETY: the caller's promise, and `free` waits.
                let lease = unsafe { Lease::new(&own.stream.gpu.enter()?, first, bytes)? };
                self.lease.get_or_init(|| Box::new(lease))
            }
        };
        if let Some(queue) = self.storage.queue() {
            // SAFETY: the caller's promise.
            lease.wait_to_read(own).and_then(|()| unsafe { queue.lend(first, bytes, self.written_by) })?;
            lease.put_after(own.stream)?;
        }
        Ok(lease)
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

/// The storage's stream, if it has one, and how it follows other libraries.
fn follower(storage: &dyn Storage) -> Option<Follower<'_>> {
    Some(Follower { stream: storage.stream()?, host_waits: storage.queue().is_none() })
}
