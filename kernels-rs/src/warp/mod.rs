//! What the 32 lanes of a warp do together. Every lane must call each function here at the same time.

mod fold;
mod rank;
mod shuffle;

pub use fold::{reduce, scan, sum_scan};
pub use rank::rank;
pub use shuffle::{shuffle, shuffle_down, shuffle_up};

use crate::thread::intrinsics::ballot;

/// The lanes whose `byte` equals this lane's.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn peers(byte: u32) -> u32 {
    let mut differ = 0;
    for bit in 0..8 {
        let set = byte & (1 << bit) != 0;
        // SAFETY: the whole warp is here.
        let lanes = unsafe { ballot(set) };
        differ |= if set { !lanes } else { lanes };
    }
    !differ
}
