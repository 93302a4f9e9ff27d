//! Which call a job belongs to. A queue finds a failure later, and must then say where it came from.

use crate::base::profiling::CallSite;
use core::cell::Cell;
use core::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);

thread_local! {
    static LOCATION: Cell<Option<&'static Location<'static>>> = const { Cell::new(None) };
    static LAST_NUMBER: Cell<u64> = const { Cell::new(0) };
}

/// One job, in the eyes of the program that made it.
#[derive(Clone, Copy)]
pub struct Call {
    pub location: &'static Location<'static>,
    /// It rises from job to job, over all queues.
    pub number: u64,
    /// What its kernels are named after.
    pub site: Option<CallSite>,
}

impl Call {
    /// The number of a call whose kernels the program can launch again at any time.
    pub const KEPT: u64 = u64::MAX;

    /// The job that this thread is about to add.
    pub(super) fn next() -> Self {
        LAST_NUMBER.set(NEXT_NUMBER.fetch_add(1, SeqCst));
        Self { number: LAST_NUMBER.get(), ..Self::later() }
    }

    /// One that has not been made yet.
    pub(super) fn later() -> Self {
        let location = LOCATION.get().unwrap_or(Location::caller());
        Self { location, number: Self::later_number(), site: CallSite::for_names() }
    }

    /// A number that no job has had yet.
    pub(super) fn later_number() -> u64 {
        NEXT_NUMBER.load(SeqCst)
    }
}

/// Says that this thread's next jobs are for the caller. Each function on the way from the program tracks its own.
#[track_caller]
#[inline]
pub fn called_at() {
    LOCATION.set(Some(Location::caller()));
}

/// The number of the last job that this thread added to a queue, or 0.
#[inline]
pub fn last_call() -> u64 {
    LAST_NUMBER.get()
}
