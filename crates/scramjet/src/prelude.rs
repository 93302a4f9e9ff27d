//! What most programs need: `use scramjet::prelude::*`.
//!
//! It leaves out the names that `std` has too. `Result` and `Error` are not here, and `Range` only lends its methods.

pub use crate::algorithm::*;
pub use crate::memory::{AtomicView, Vector, View, ViewMut};
pub use crate::plan::*;
pub use crate::policy::{Auto, Cuda, Device, Dynamic, Host, Par, Policy, Seq, Sim, Space};
pub use crate::range::{CustomRange, InOut, InPlace, Input, IntoRange, Output, Range as _, Sink, Source};
pub use crate::range::{constant, counting, custom, discard, refs, tabulated, write_with, zip, zip_shortest};
pub use crate::{Ordered, Plain, op};
