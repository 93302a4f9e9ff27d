//! The CUDA driver, loaded at run time. This layer knows GPUs, streams and memory, and nothing of algorithms.
//!
//! cudarc panics if the library or a symbol is missing. So every path to it starts at [`Gpu::open`], which has found
//! the library and seen that its version has all that is used here.

mod allocation;
mod function;
mod gpu;
mod lease;
mod library;
mod pinned;
mod pool;
mod stream;
mod transfer;

pub use allocation::Allocation;
#[cfg(feature = "cust")]
pub use allocation::context_of_stream;
pub use function::Function;
pub use gpu::{Entered, Gpu};
pub use lease::Lease;
pub use library::device_count;
pub use pinned::{Pinned, PinnedHeap};
pub use pool::Pool;
pub use stream::{Keeper, Stream};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents are whole at every moment, so that a panic elsewhere does not matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
