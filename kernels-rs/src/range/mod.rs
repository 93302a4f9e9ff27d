//! Ranges as kernels see them.

mod address;

pub use address::{Address, HostMemory};
