//! What all other layers share: errors, places, the limits of a device, and the CPU's threads.

mod arena;
pub mod ceiling;
pub mod combinator;
mod error;
pub mod limits;
mod place;
pub mod portions;
pub mod threads;

pub use arena::Arena;
pub use error::{Error, Result};
pub use place::Place;
