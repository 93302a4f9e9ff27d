//! Allocators that count: the process's own, and one for a GPU that can also refuse.

use scramjet::Allocator;
use scramjet::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::HashMap;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Bytes in use.
#[derive(Default)]
pub struct Gauge {
    now: AtomicUsize,
    peak: AtomicUsize,
}

impl Gauge {
    pub fn now(&self) -> usize {
        self.now.load(Relaxed)
    }

    /// What `work` gives, and the most bytes in use at any time meanwhile.
    pub fn peak_of<R>(&self, work: impl FnOnce() -> R) -> (R, usize) {
        self.peak.store(self.now(), Relaxed);
        (work(), self.peak.load(Relaxed))
    }

    fn add(&self, bytes: usize) {
        self.peak.fetch_max(self.now.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }

    fn remove(&self, bytes: usize) {
        self.now.fetch_sub(bytes, Relaxed);
    }
}

#[global_allocator]
pub static HEAP: Gauge = Gauge { now: AtomicUsize::new(0), peak: AtomicUsize::new(0) };

// SAFETY: it passes both calls on to the system's allocator.
unsafe impl GlobalAlloc for Gauge {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.add(layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, first: *mut u8, layout: Layout) {
        self.remove(layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(first, layout) }
    }
}

/// Lends memory from a policy's pool.
pub struct Lender {
    source: Cuda,
    lent: Mutex<HashMap<usize, Vector<u8, Device>>>,
    pub gauge: Gauge,
    /// How many requests it grants before it refuses one. It grants all after that.
    pub grants: AtomicUsize,
    /// The size of the request that it refused last.
    pub refused: AtomicUsize,
}

impl Lender {
    pub fn new(source: &Cuda) -> Self {
        let (lent, gauge) = Default::default();
        Self { source: source.clone(), lent, gauge, grants: usize::MAX.into(), refused: 0.into() }
    }
}

// SAFETY: a vector is aligned to 256 bytes, is on the stream that is asked for, and is kept until it is freed.
unsafe impl Allocator for Lender {
    fn allocate(&self, layout: Layout, stream: *mut c_void) -> Option<NonNull<u8>> {
        assert_eq!((stream, layout.align()), (self.source.stream(), 256));
        if self.grants.fetch_sub(1, Relaxed) == 0 {
            self.refused.store(layout.size(), Relaxed);
            return None;
        }
        let mut memory = Vector::with_capacity(&self.source, layout.size()).ok()?;
        let first = NonNull::new(memory.as_mut_ptr())?;
        self.gauge.add(layout.size());
        self.lent.lock().unwrap().insert(first.addr().get(), memory);
        Some(first)
    }

    unsafe fn free(&self, first: NonNull<u8>, layout: Layout, _: *mut c_void) {
        self.lent.lock().unwrap().remove(&first.addr().get()).expect("it was lent");
        self.gauge.remove(layout.size());
    }
}
