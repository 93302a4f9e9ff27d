//! The ranking of a tile by one digit: where each item goes, if those with equal digits keep their order.

use super::{Shared, SharedLayout, sum_warps};
use crate::order::RADIX;
use crate::thread::{self, LANES, intrinsics, lane};
use crate::warp;

/// For each warp and digit, first a count and then a position in the ranked tile. The block has at least `RADIX` threads.
#[derive(Clone, Copy)]
pub struct DigitBins {
    warp_sums: Shared<u32>,
    bins: Shared<u32>,
}

impl DigitBins {
    /// Adds the bins of `warps` warps to a layout.
    pub const fn new(layout: &mut SharedLayout, warps: usize) -> Self {
        Self { warp_sums: layout.array(warps), bins: layout.array(warps * RADIX) }
    }

    /// This warp's bin for a digit.
    #[inline]
    pub fn bin(self, digit: u8) -> *mut u32 {
        self.bins.slot(thread::warp() * RADIX).wrapping_add(digit as usize)
    }

    /// Sets this warp's bins to 0.
    ///
    /// # Safety
    /// The whole warp calls it, and the bins are not in use.
    #[inline]
    pub unsafe fn clear(self) {
        // SAFETY: each bin is one lane's, until the barrier.
        unsafe {
            for k in 0..RADIX / LANES {
                self.bin((k * LANES + lane()) as u8).write(0);
            }
            intrinsics::warp_barrier();
        }
    }

    /// Each lane takes the next number from the bin of its digit, in the order of the lanes. It gets one more than that.
    ///
    /// # Safety
    /// The whole warp calls it. `peers` are the lanes that have this lane's digit.
    #[inline]
    pub unsafe fn take(self, digit: u8, peers: u32) -> u32 {
        // The highest of the peers takes for all: it knows their number from its own rank.
        let through = (peers & (u32::MAX >> (LANES - 1 - lane()))).count_ones();
        let is_leader = peers & ((u32::MAX << 1) << lane()) == 0;
        // SAFETY: barriers part the reads of a bin from its one write.
        unsafe {
            let end = self.bin(digit).read().wrapping_add(through);
            intrinsics::warp_barrier();
            if is_leader {
                self.bin(digit).write(end);
            }
            intrinsics::warp_barrier();
            end
        }
    }

    /// Turns each count into the position of that warp's first item with that digit. Thread `d` gets the first position
    /// and the count of digit `d`, and passes the count to `counted` as early as it can. It includes barriers.
    ///
    /// # Safety
    /// The whole block calls it, once, when each warp has counted its digits.
    #[inline]
    pub unsafe fn position(self, counted: impl FnOnce(u32)) -> (u32, u32) {
        let (digit, mut count) = (thread::index(), 0u32);
        // SAFETY: between the first and last barriers, the bins of a digit belong to its thread.
        unsafe {
            intrinsics::barrier();
            if digit < RADIX {
                for warp in 0..self.warp_sums.len() {
                    count += self.bins.get(warp * RADIX + digit);
                }
                counted(count);
            }
            let (before_lane, in_warp) = warp::sum_scan(count);
            let first = sum_warps(in_warp, self.warp_sums).0 + before_lane;
            if thread::index() < RADIX {
                let mut next = first;
                for bin in (0..self.warp_sums.len()).map(|warp| self.bins.slot(warp * RADIX + digit)) {
                    next += bin.replace(next);
                }
            }
            intrinsics::barrier();
            (first, count)
        }
    }
}
