//! What the 32 lanes of a warp do together. Every lane must call each function here at the same time.

mod fold;
mod rank;
mod shuffle;
mod split;

pub use fold::{reduce, reduce_peers, reduce_rounds, scan, sum_scan};
pub use rank::rank;
pub use shuffle::{shuffle, shuffle_down, shuffle_up};
pub use split::{WAYS, split_runs};

use crate::thread::intrinsics::{ballot, invert_if, opaque, or_3};

/// The lanes whose `byte` equals this lane's.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn peers(byte: u32) -> u32 {
    let differ = |bit: u32| {
        // `opaque` keeps this a mask and a test, and ptxas then makes one instruction of all eight.
        let set = opaque(byte & bit) != 0;
        // SAFETY: the whole warp is here.
        invert_if(unsafe { ballot(set) }, set)
    };
    let low = or_3(or_3(differ(1), differ(2), differ(4)), differ(8), differ(16));
    !(or_3(low, differ(32), differ(64)) | differ(128))
}

/// The lanes whose `number` equals this lane's. All numbers are below `limit`, which is a constant.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn peers_below(number: u32, limit: usize) -> u32 {
    !(0..limit.next_power_of_two().ilog2()).fold(0, |differing, bit| {
        // A test of the sign. The one instruction of `peers` takes every predicate register, and where the caller holds
        // a flag meanwhile, ptxas refuses the kernel.
        let set = (opaque(number << (31 - bit)) as i32) < 0;
        // SAFETY: the whole warp is here.
        differing | invert_if(unsafe { ballot(set) }, set)
    })
}
