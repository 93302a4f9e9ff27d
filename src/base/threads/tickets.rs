//! A counter from which threads take their next piece of work.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Hands out the numbers below a count, in order, each once.
#[repr(align(128))]
pub struct Tickets {
    next: AtomicUsize,
    count: AtomicUsize,
}

impl Tickets {
    pub fn new(count: usize) -> Self {
        Self { next: AtomicUsize::new(0), count: AtomicUsize::new(count) }
    }

    pub fn take(&self) -> Option<usize> {
        self.next.fetch_update(Relaxed, Relaxed, |next| (next < self.count.load(Relaxed)).then(|| next + 1)).ok()
    }

    /// Raises the count by one.
    pub(super) fn add(&self) {
        self.count.fetch_add(1, Relaxed);
    }

    /// Withdraws the remaining tickets, and any that are added later.
    pub(super) fn close(&self) {
        self.next.store(usize::MAX, Relaxed);
    }

    /// A guard that withdraws the remaining tickets, so that one thread's panic soon stops the others.
    pub fn close_on_drop(&self) -> CloseGuard<'_> {
        CloseGuard(self)
    }
}

pub struct CloseGuard<'a>(&'a Tickets);

impl Drop for CloseGuard<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
