//! Decoupled look-back for radix sort: thread `d` follows the count of digit `d` inclusive the tiles.
//!
//! A state is one atomic word: a count, and two bits for whether it is missing, the tile's own, or inclusive of all
//! earlier tiles. Passes take turns with two codes for inclusive, so the last pass's states read as missing, uncleared.

use crate::order::RADIX;
use crate::thread::{self, Items, intrinsics};

const COUNT_BITS: u32 = 30;
const COUNT: u32 = (1 << COUNT_BITS) - 1;
/// The count is of this tile alone. Statuses 2 and 3 say that it is of all tiles up to and including this one.
const OWN: u32 = 1;
const PAUSE_NANOSECONDS: u32 = 20;

/// One thread's view of the states of one launch.
#[derive(Clone, Copy)]
pub struct DigitLookBack {
    own: *mut u32,
    tile: u32,
    inclusive: u32,
}

impl DigitLookBack {
    /// The most items that the tiles of one launch may have.
    pub const MOST_ITEMS: usize = COUNT as usize;

    /// `states` has `RADIX` words for each tile. They are zero, or as a pass with the other `parity` left them.
    #[inline]
    pub fn new(states: *mut u32, tile: usize, parity: bool) -> Self {
        Self {
            own: states.wrapping_add(tile * RADIX + thread::index()),
            tile: tile as u32,
            inclusive: 2 + u32::from(parity),
        }
    }

    /// Lets later tiles see this tile's count.
    ///
    /// # Safety
    /// Each of the first `RADIX` threads calls it, and then [`prefix`](Self::prefix).
    #[inline]
    pub unsafe fn post(self, count: u32) {
        let status = if self.tile == 0 { self.inclusive } else { OWN };
        // SAFETY: the word is this thread's.
        unsafe { intrinsics::store_u32(self.own, status << COUNT_BITS | count) }
    }

    /// The sum of the counts of the tiles before this one. Each step has `window` loads in flight.
    ///
    /// # Safety
    /// See [`post`](Self::post). `window` is a constant from 1 to 32.
    #[inline]
    pub unsafe fn prefix(self, count: u32, window: usize) -> u32 {
        let (mut sum, mut passed, mut done) = (0u32, 0, self.tile == 0);
        // SAFETY: no load goes back past tile 0, whose state ends every walk.
        unsafe {
            while !done {
                let mut states = Items::new();
                for k in 0..window {
                    let back = self.tile.min(passed + 1 + k as u32);
                    states.set(k, intrinsics::load_u32(self.own.sub(back as usize * RADIX)));
                }
                let mut walking = true;
                for k in 0..window {
                    let (status, count) = (states.get(k) >> COUNT_BITS, states.get(k) & COUNT);
                    if walking & ((status == OWN) | (status == self.inclusive)) {
                        (sum, passed, done) = (sum + count, passed + 1, status != OWN);
                    }
                    walking &= status == OWN;
                }
                if !walking && !done {
                    intrinsics::pause(PAUSE_NANOSECONDS);
                }
            }
            intrinsics::store_u32(self.own, self.inclusive << COUNT_BITS | (sum + count));
        }
        sum
    }
}
