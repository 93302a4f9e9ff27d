//! The CUDA driver, loaded at run time. This layer knows GPUs, streams and memory, and nothing of algorithms.
//!
//! It calls the driver through bindings of its own, in [`sys`]. Only a [`Lease`] goes through cudarc, whose events it
//! shares.

mod allocation;
mod capture;
mod function;
mod gpu;
mod heap;
mod lease;
mod library;
mod pinned;
mod pool;
pub mod registry;
mod stop_word;
mod stream;
mod sys;
mod transfer;

pub use allocation::Allocation;
#[cfg(feature = "cust")]
pub use allocation::context_of_stream;
pub use capture::is_capturing;
pub use function::Function;
pub use gpu::{Entered, Gpu};
pub use heap::DeviceHeap;
pub use lease::Lease;
pub use library::device_count;
pub use pinned::{Pinned, pin_for_all, unpin};
pub use stop_word::StopWord;
pub use stream::{Keeper, PanicAddresses, Stream};
pub use sys::CUcontext;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents are whole at every moment, so that a panic elsewhere does not matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
