//! Thrust's algorithms for Rust.

mod backend;
mod device;
mod driver;
mod error;
mod host;
mod kernels;
mod policy;
mod primitive;
mod registry;

pub use error::{Error, Result};
pub use policy::{Allocator, Auto, Cuda, Device, Dynamic, Host, Par, Policy, Seq, Sim, Space};

/// What `kernels!()` expands to, and what the tests of the lowering look at. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::registry::{Image, Missing, Site, image};

    /// The names that the expansion uses, whatever the caller has in scope.
    pub mod expansion {
        pub use crate::registry::{Image, Site, register};
        pub use core::result::Result::{Err, Ok};
        pub use scramjet_kernels::runtime::keep_runtime;
        pub use scramjet_macros::lower;
    }
    pub use crate::policy::tuned::Tuned;
    pub use scramjet_kernels::kernel::{Tile, Tuning};
}
