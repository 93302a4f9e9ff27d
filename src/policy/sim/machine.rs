//! The simulated device's memory.

use crate::backend::Storage;
use crate::base::Place;
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::entry::Geometry;
use scramjet_sim::{Guarded, Launch};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// So few that a short input already gives each block of a persistent kernel several tiles.
pub const MULTIPROCESSORS: usize = 2;

pub struct Machine {
    pub seed: u64,
    /// The most shared memory that a block can have.
    pub shared_bytes: usize,
    launches: AtomicU64,
    /// By the address of the first byte.
    allocations: Mutex<HashMap<usize, Guarded>>,
}

impl Machine {
    pub fn new(seed: u64, shared_bytes: usize) -> Self {
        Self { seed, shared_bytes, launches: AtomicU64::new(0), allocations: Mutex::default() }
    }

    /// The next launch. Each has its own seed, so that a call that is repeated meets other orders.
    pub fn launch(&self, geometry: Geometry, place: Place) -> Launch {
        let seed = self.seed.rotate_left(32) ^ self.launches.fetch_add(1, Relaxed);
        Launch { geometry, most_shared_bytes: self.shared_bytes, place: place.code(), seed }
    }

    /// The size of an allocation whose guard zones have been written, if there is one.
    pub fn take_damage(&self) -> Option<usize> {
        self.allocations().values_mut().filter_map(|memory| memory.take_damage().then(|| memory.bytes().len())).max()
    }

    fn allocations(&self) -> MutexGuard<'_, HashMap<usize, Guarded>> {
        self.allocations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage for Machine {
    fn place(&self) -> Place {
        Place::SIM
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        let memory = Guarded::new(layout).ok_or(Error::OutOfMemory { bytes: layout.size() })?;
        let first = memory.bytes().cast::<u8>();
        self.allocations().insert(first.addr().get(), memory);
        Ok(first)
    }

    unsafe fn free(&self, first: NonNull<u8>, _: Layout) {
        self.allocations().remove(&first.addr().get());
    }
}
