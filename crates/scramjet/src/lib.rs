//! Thrust's algorithms for Rust.

pub mod op;
pub mod prelude;
pub mod range;

mod algorithm;
mod backend;
mod checked;
mod combinator;
mod device;
mod driver;
mod error;
mod host;
mod kernels;
mod memory;
mod number;
mod policy;
mod primitive;
mod registry;

pub use algorithm::*;
pub use error::{Error, Result};
pub use memory::{Atomic, AtomicView, Spare, Vector, View, ViewMut};
pub use number::Number;
pub use policy::{Allocator, Auto, Cuda, Device, Dynamic, Host, Par, Policy, Seq, Sim, Space};
pub use range::{CustomRange, InOut, InPlace, Input, IntoRange, Output, Range, Sink, Source};
pub use range::{constant, counting, custom, discard, refs, tabulated, write_with, zip, zip_shortest};
pub use scramjet_kernels::Plain;
pub use scramjet_kernels::integer::Integer;
pub use scramjet_kernels::order::{Key, Ordered};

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
