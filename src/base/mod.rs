//! What all other layers share: errors, places and spaces, the limits of a device, and the CPU's threads.

mod arena;
pub mod ceiling;
pub mod combinator;
mod error;
pub mod limits;
mod place;
pub mod portions;
pub mod profiling;
mod space;
pub mod splits;
pub mod threads;

pub use arena::Arena;
pub use error::{Error, Result};
pub use place::Place;
pub use space::{Device, Dynamic, Host, Space};
