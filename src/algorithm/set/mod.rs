//! Set operations on sorted ranges, which are multisets as in C++.

mod difference;
mod intersection;
mod symmetric_difference;
mod union;

pub use difference::*;
pub use intersection::*;
pub use symmetric_difference::*;
pub use union::*;
