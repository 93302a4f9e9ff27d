//! The CUDA driver, loaded at run time. This layer knows GPUs, streams and memory, and nothing of algorithms.
//!
//! It calls the driver through bindings of its own, in [`sys`]. Only a [`Lease`] goes through cudarc, whose events it
//! shares.

mod allocation;
mod capture;
mod compiler;
mod event;
mod form;
mod function;
mod gpu;
mod graph;
mod heap;
mod launch;
mod lease;
mod library;
mod link;
mod pinned;
mod pool;
pub mod registry;
mod staging;
mod stop_word;
mod stream;
mod sys;
mod transfer;

pub use allocation::Allocation;
#[cfg(feature = "cust")]
pub use allocation::context_of_stream;
pub use capture::is_capturing;
pub use event::Event;
pub use function::Function;
pub use gpu::{Entered, Gpu};
pub use graph::{Form, Graph};
pub use heap::DeviceHeap;
pub use launch::{Launch, Setting};
pub use lease::{Follower, Lease};
pub use library::{device_count, has_forked};
pub use link::Link;
pub use pinned::{PAGE_BYTES, Pinned, pin_for_all, unpin};
pub use staging::Staging;
pub use stop_word::{StopWord, stop_parameter};
pub use stream::{Keeper, Stream};
pub use sys::CUcontext;
pub use transfer::Transfer;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents are whole at every moment, so that a panic elsewhere does not matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
