//! The life of a block in a kernel with a look-back.
//!
//! A tile cannot be written until the slowest of the tiles before it has been read and a few messages have crossed the
//! chip, which takes as long again as reading it. So a block does not wait. It parks the tile in shared memory, reads
//! and posts its next one, and only then looks back for the first.
//!
//! Blocks take tiles in order from a counter, and post a tile without waiting for any look-back but that of an earlier
//! tile. So the earliest unfinished tile can always finish, in whatever order blocks start and however few run at once.

use super::{LookBack, LookBackShared, Shared, SharedLayout};
use crate::thread::{self, Flagged, Tiling, intrinsics};
use core::mem::MaybeUninit;

/// The shared memory of a pipeline whose tiles pass on an `S`, whose warps each give a `W`, and which parks `I`s.
#[derive(Clone, Copy)]
pub struct PipelineShared<S, W, I> {
    /// For the look-back.
    pub look_back: LookBackShared<S>,
    /// A slot for each warp.
    pub warps: Shared<W>,
    /// Two tiles, one on each side.
    pub parked: Shared<I>,
    /// All of these.
    pub layout: SharedLayout,
}

impl<S: Copy, W, I> PipelineShared<S, W, I> {
    /// For blocks of so many `warps`, and parked tiles of so many `slots`.
    pub const fn new(warps: usize, slots: usize) -> Self {
        let mut layout = SharedLayout::empty();
        let look_back = LookBackShared::new(&mut layout);
        Self { look_back, warps: layout.array(warps), parked: layout.array(2 * slots), layout }
    }
}

impl<T: Copy> LookBack<T> {
    /// The most tiles that a length has, if a longer one has so many. The tiles at the end may be short.
    #[inline]
    pub const fn most_tiles(tiles: usize) -> usize {
        tiles.saturating_add(Tiling::MOST_SHORT)
    }

    /// The size of the grid, if `resident` blocks can run at once. If `parks`, nearly all tiles are pipelined.
    /// A block ends with one that is not, so the grid has a block for each of those.
    pub fn blocks(&self, resident: usize, parks: bool) -> usize {
        // Too many tiles for the counter are too many blocks for a grid, which is an error that names the limit.
        let is_pipelined = parks && self.tiles() <= i32::MAX as usize;
        if is_pipelined { self.tiles().min(resident.max(Tiling::MOST_AT_END)) } else { self.tiles() }
    }

    /// Works on tiles below `pipelined` while there are any. Then gives a later tile for this block, if one is left.
    ///
    /// Shared memory has room for two tiles, and a `side` says which is meant. The whole block calls each closure:
    /// - `park(tile, side)` reads a tile, which is this block's alone, and leaves it on that side. It gives what stays
    ///   in registers meanwhile and, in thread 0, the tile's sum.
    /// - `write(tile, side, held, before)` gets that back a barrier later, with the fold of all earlier tiles' sums.
    ///
    /// # Safety
    /// The whole block calls it, once. The grid is as [`blocks`](Self::blocks) says. `park` leaves the other side
    /// alone, and passes a barrier before it touches its own, which `write` may still be reading.
    #[inline]
    pub unsafe fn pipeline<H: Copy>(
        &self,
        shared: LookBackShared<T>,
        pipelined: usize,
        join: impl Fn(T, T) -> T + Copy,
        park: impl Fn(usize, bool) -> (H, MaybeUninit<T>),
        write: impl Fn(usize, bool, H, Flagged<T>),
    ) -> Option<usize> {
        // SAFETY: all threads have the same tile, so they branch alike. Each turn has two barriers. The first,
        // in `park` or beside it, parts the last turn's reads of the ticket and the folds from this turn's writes. The
        // second parts those writes, and the parking, from their reads.
        unsafe {
            let mut tile = self.claim(shared);
            let (mut earlier, mut side) = (Flagged::<(u32, H)>::none(), false);
            loop {
                let mut own = Flagged::none();
                if tile < pipelined {
                    let (held, sum) = park(tile, side);
                    own = Flagged::new(true, (tile as u32, held));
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
                    self.look(shared, tile as usize, join);
                }
                if own.is_kept() && thread::index() == 0 {
                    shared.ticket.set(0, ticket);
                }
                intrinsics::barrier();
                if let Some((tile, held)) = earlier.kept() {
                    write(tile as usize, !side, held, shared.prefix(tile as usize, join));
                }
                if !own.is_kept() {
                    return (tile < self.tiles()).then_some(tile);
                }
                (tile, earlier, side) = (shared.ticket.get(0) as usize, own, !side);
            }
        }
    }
}
