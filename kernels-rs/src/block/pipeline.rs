//! The life of a block in a kernel with a look-back.
//!
//! A tile cannot be written until the slowest of the tiles before it has been read and a few messages have crossed the
//! chip, which takes as long again as reading it. So a block does not wait. It parks the tile in shared memory, reads
//! and posts its next one, and only then looks back for the first.
//!
//! Blocks take tiles in order from a counter, and post a tile without waiting for any look-back but that of an earlier
//! tile. So the earliest unfinished tile can always finish, in whatever order blocks start and however few run at once.

use super::{LookBack, Relay};
use crate::thread::{self, Flagged, intrinsics};
use core::mem::MaybeUninit;

/// Every block stops at the first tile that is not pipelined, so there is a block for each of those.
const MOST_OTHER_TILES: usize = 8;

/// The work of a kernel on one tile. The whole block calls each step.
///
/// Shared memory has room for two tiles, and `side` says which is meant.
pub trait Stages {
    /// What tiles pass on to later ones.
    type Sum: Copy;
    /// A tile in registers.
    type Held: Copy;
    /// What stays in registers while the tile is in shared memory.
    type Parked: Copy;

    /// The sum of two adjacent stretches of tiles.
    ///
    /// # Safety
    /// The sums are of such stretches.
    unsafe fn join(&self, a: Self::Sum, b: Self::Sum) -> Self::Sum;

    /// Reads a tile, and gives its sum in thread 0. It leaves the other side alone.
    ///
    /// It includes a barrier. Until that, other threads may still be writing out the tile that was on this side.
    ///
    /// # Safety
    /// The tile is one of the kernel's, and this block's alone.
    unsafe fn read(&self, tile: usize, side: bool) -> (Self::Held, MaybeUninit<Self::Sum>);

    /// Moves a tile to shared memory.
    ///
    /// # Safety
    /// The tile has just been read for this side.
    unsafe fn park(&self, tile: usize, side: bool, held: &Self::Held) -> Self::Parked;

    /// Writes the parked tile, given the sum of all tiles before it.
    ///
    /// # Safety
    /// The arguments are that tile's, and a barrier has passed since it was parked.
    unsafe fn write(&self, tile: usize, side: bool, parked: Self::Parked, before: Flagged<Self::Sum>);
}

impl<T: Copy> LookBack<T> {
    /// The size of the grid, if `resident` blocks can run at once and all but the last few tiles are pipelined.
    pub fn pipelined_blocks(&self, resident: usize) -> usize {
        // Too many tiles for the counter are too many blocks for a grid, which is an error that names the limit.
        if self.tiles() > i32::MAX as usize { self.tiles() } else { self.tiles().min(resident.max(MOST_OTHER_TILES)) }
    }

    /// Works on tiles below `pipelined` while there are any. Then gives a later tile for this block, if one is left.
    ///
    /// # Safety
    /// The whole block calls it, once. The grid has a block for each tile, or is as `pipelined_blocks` says.
    #[inline]
    pub unsafe fn pipeline<S: Stages<Sum = T>>(&self, relay: Relay<T>, pipelined: usize, stages: &S) -> Option<usize> {
        // SAFETY: a barrier lies between any two uses of the ticket, the relay or the parked tile by different threads.
        unsafe {
            let join = |a, b| stages.join(a, b);
            let mut tile = super::claim_tile(self.tickets(), relay.ticket);
            let (mut earlier, mut side) = (Flagged::<(u32, S::Parked)>::none(), false);
            loop {
                let mut own = Flagged::none();
                if tile < pipelined {
                    let (held, sum) = stages.read(tile, side);
                    own = Flagged::new(true, (tile as u32, stages.park(tile, side, &held)));
                    self.post(tile, sum, join);
                } else {
                    intrinsics::barrier();
                }
                // The ticket is on its way during the look-back.
                let takes = own.is_kept()
                    && thread::index() == 0
                    && intrinsics::opaque(intrinsics::blocks()) < self.tiles() as u32;
                let ticket = if takes { intrinsics::take_ticket(self.tickets()) } else { u32::MAX };
                if let Some((tile, _)) = earlier.kept() {
                    self.look(relay, tile as usize, join);
                }
                if own.is_kept() && thread::index() == 0 {
                    relay.ticket.set(0, ticket);
                }
                intrinsics::barrier();
                if let Some((tile, parked)) = earlier.kept() {
                    stages.write(tile as usize, !side, parked, relay.prefix(tile as usize, join));
                }
                if !own.is_kept() {
                    return (tile < self.tiles()).then_some(tile);
                }
                (tile, earlier, side) = (relay.ticket.get(0) as usize, own, !side);
            }
        }
    }
}
