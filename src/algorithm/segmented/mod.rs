//! Algorithms on each segment of a range. `n + 1` offsets make `n` segments.

mod for_each;
mod reduce;
mod scan;
mod search;
mod sort;
mod top_k;

pub use for_each::*;
pub use reduce::*;
pub use scan::*;
pub use search::*;
pub use sort::*;
pub use top_k::*;
