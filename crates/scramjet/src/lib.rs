//! Thrust's algorithms for Rust.

mod backend;
mod device;
mod driver;
mod error;
mod host;
mod policy;
mod primitive;
mod registry;

pub use error::{Error, Result};
pub use policy::{Allocator, Auto, Cuda, Device, Dynamic, Host, Par, Policy, Seq, Sim, Space};

/// What `kernels!()` expands to, and what the tests of the lowering look at. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::registry::{Image, Missing, Site, image, register};
}
