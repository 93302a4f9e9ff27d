//! What one thread does alone.

mod flagged;
pub mod intrinsics;
mod items;
pub mod path;
pub mod search;
mod share;
mod tiling;
pub mod words;

pub use flagged::Flagged;
pub use items::Items;
pub use share::{Footprint, Shape, Share};
pub use tiling::Tiling;

/// Lanes in a warp.
pub const LANES: usize = 32;

/// The index of this thread in its block.
#[inline]
pub fn index() -> usize {
    intrinsics::thread() as usize
}

/// The index of this thread in its warp.
#[inline]
pub fn lane() -> usize {
    (intrinsics::thread() % LANES as u32) as usize
}

/// The index of this thread's warp in its block.
#[inline]
pub fn warp() -> usize {
    (intrinsics::thread() / LANES as u32) as usize
}

/// The smaller number, for constants.
#[inline]
pub const fn min(a: usize, b: usize) -> usize {
    if a < b { a } else { b }
}

/// The larger number, for constants.
#[inline]
pub const fn max(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}
