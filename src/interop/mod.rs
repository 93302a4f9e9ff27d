//! The memory and streams of other CUDA crates, as ranges and policies.
//!
//! A view does not know which policy will use it, and a closure may capture it. So foreign memory becomes a view only
//! once the work that its owner has put on it is over. A call has finished when it returns, so its owner has nothing to
//! wait for in turn.

mod cudarc_arguments;
mod cudarc_ranges;
#[cfg(feature = "cust")]
mod cust;

use crate::base::{Place, limits::ALIGNMENT};
use crate::{Device, memory::Span};

/// `len` slots of foreign memory.
fn span<T>(address: u64, len: usize, place: Place) -> Span<T, Device> {
    const { assert!(align_of::<T>() <= ALIGNMENT, "CUDA aligns its memory to 256 bytes: keep these items in a `Vector`") }
    Span::new(address as *mut T, len, place)
}
