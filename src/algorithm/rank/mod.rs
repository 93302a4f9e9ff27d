//! Selection by rank, without a sort of all items.

mod band;
mod nth_element;
mod top_k;

pub use nth_element::*;
pub use top_k::*;
