//! Selection and partition in one pass, by decoupled look-back.

use super::Tuning;
use super::prefetch::prefetch_ahead;
use super::shortened::Shorten;
use super::tuning::{LARGEST_PARKED, resident};
pub use crate::block::Outlet;
use crate::block::{LookBack, PipelineShared, sum_warps};
use crate::entry::Kernel;
use crate::range::{Flagged, Read, StoredLen, Write};
use crate::thread::{self, Footprint, Items, Shape, Share, Tiling, intrinsics};
use crate::warp;
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 });
// A thread waits for the lookups of one item before it starts on the next, so many threads take few items each.
tuning!(pub ForLookups { threads: 256, bytes_per_thread: 16, resident_blocks: 6, spreads_short_inputs: true });

/// Kept items go to `yes`, in order. If `BOTH`, the others have values too, and go to `no`.
#[derive(Clone, Copy)]
pub struct Select<R, Y, N, C, T, const BOTH: bool> {
    /// The number of items.
    pub len: usize,
    /// The items.
    pub input: R,
    /// For kept items.
    pub yes: Outlet<Y>,
    /// For the others.
    pub no: Outlet<N>,
    /// Whether item `i` is what `yes` holds at `i`. Its flag may also depend on what `yes` holds at `i - 1`.
    pub in_place: bool,
    /// Made for [`tiles`](Self::tiles), and ordered if `in_place`.
    pub look_back: LookBack<usize>,
    /// Index 0 gets the number of kept items.
    pub count: C,
    /// The tuning.
    pub tuning: T,
}

impl<R, Y: Write, N, C, T: Tuning, const BOTH: bool> Select<R, Y, N, C, T, BOTH>
where
    R: Read<Item = Flagged<Y::Item>>,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
{
    const IS_STAGED: bool = size_of::<Y::Item>() <= LARGEST_PARKED;
    const TILING: Tiling = Tiling {
        shape: Shape::wide(R::FOOTPRINT.then(Footprint::staged::<Y::Item>()), T::BYTES_PER_THREAD, Shape::MOST_ITEMS),
        threads: T::THREADS,
        has_full: Self::IS_STAGED,
        spreads: T::PARAMETERS.spreads_short_inputs,
    };
    const TILE: usize = Self::TILING.full_len();
    /// The items in each tile but the last few.
    pub const LEAST_TILE: usize = if Self::IS_STAGED { Self::TILE } else { Self::TILING.short_len() };
    const SHARED: PipelineShared<usize, u32, Y::Item> =
        PipelineShared::new(T::WARPS, if Self::IS_STAGED { Self::TILE } else { 0 });

    /// The number of tiles of `len` items.
    pub fn tiles(len: usize) -> usize {
        Self::TILING.tiles(len, 0)
    }

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.look_back
            .blocks(Self::TILING.least_blocks().max(multiprocessors * T::PARAMETERS.resident_blocks), Self::IS_STAGED)
    }

    /// Evaluates this thread's slots, and counts those that are kept. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, with a barrier since the last call. The indices of the share are live.
    #[inline]
    unsafe fn evaluate(&self, share: Share) -> Ranked<Y::Item> {
        let (mut values, mut mask) = (Items::new(), 0);
        // SAFETY: the whole block is here, and only slots that have an item are read.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                let item = if share.has(k) { self.input.item(&fetched, share, k) } else { Flagged::none() };
                values.set(k, item.value());
                mask |= u32::from(intrinsics::opaque_flag(item.is_kept())) << k;
            }
            let mask = intrinsics::opaque(mask);
            let (ranks, kept_by_warp) = warp::rank(share.shape, mask);
            let (before_warp, kept) = sum_warps(kept_by_warp, Self::SHARED.warps);
            Ranked { values, mask, ranks, before_warp, kept }
        }
    }

    /// Where a tile's kept items go, unless they are there already. The last tile reports the count.
    ///
    /// # Safety
    /// The numbers are those of this block's tile.
    #[inline]
    unsafe fn settle(&self, tile: usize, start: usize, count: u32, kept: u32, before: Flagged<usize>) -> Option<usize> {
        let offset = before.kept().unwrap_or(0);
        if thread::index() == 0 && tile + 1 == self.look_back.tiles() {
            // SAFETY: one thread of the grid writes it.
            unsafe { self.count.put(0, offset + kept as usize) };
        }
        // A tile that does not move is not written, since the next tile may be reading its last item.
        (!self.in_place || offset != start || kept != count).then_some(offset)
    }

    /// Writes a tile of `count` items that is parked on a side.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after it parked that tile. The numbers are the tile's.
    #[inline]
    unsafe fn drain(&self, tile: usize, side: bool, start: usize, count: u32, kept: u32, before: Flagged<usize>) {
        let staged = Self::SHARED.parked.half(side);
        // SAFETY: the tile is staged, and the look-back gave it its own stretch of each output.
        unsafe {
            if let Some(offset) = self.settle(tile, start, count, kept, before) {
                self.yes.drain(T::THREADS, staged, 0..kept, offset);
                if BOTH {
                    self.no.drain(T::THREADS, staged, kept..count, start - offset);
                }
            }
        }
    }
}

/// A thread's values, and what it takes to find their positions.
#[derive(Clone, Copy)]
struct Ranked<V: Copy> {
    values: Items<MaybeUninit<V>>,
    mask: u32,
    ranks: Items<u32>,
    before_warp: u32,
    kept: u32,
}

impl<V: Copy> Ranked<V> {
    /// Calls `put` with the position in the partitioned tile of each kept value and, if `BOTH`, of each other one.
    #[inline]
    fn scatter<const BOTH: bool>(&self, share: Share, put: impl Fn(u32, MaybeUninit<V>)) {
        let Shape { width, rounds } = share.shape;
        for round in 0..rounds {
            // SAFETY: every round has a rank.
            let mut rank = self.before_warp.wrapping_add(unsafe { self.ranks.get(round) });
            for k in round * width..(round + 1) * width {
                let is_kept = self.mask & (1 << k) != 0;
                if is_kept || (BOTH && share.has(k)) {
                    let rejected = self.kept.wrapping_add(share.position(k)).wrapping_sub(rank);
                    // SAFETY: every slot was filled.
                    put(if is_kept { rank } else { rejected }, unsafe { self.values.get(k) });
                }
                rank = rank.wrapping_add(u32::from(is_kept));
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R, Y: Write, N, C, T: Tuning, const BOTH: bool> Kernel for Select<R, Y, N, C, T, BOTH>
where
    R: Read<Item = Flagged<Y::Item>>,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the tile is full, `evaluate` passes a barrier, and positions are distinct and inside the tile.
        let park = |tile, side| unsafe {
            prefetch_ahead::<T, R>(&self.input, self.len, tile, Self::TILE);
            let ranked = self.evaluate(Self::TILING.full(tile));
            let parked = Self::SHARED.parked.half(side);
            ranked.scatter::<BOTH>(Self::TILING.full(tile), |position, value| parked.write(position as usize, value));
            (ranked.kept, MaybeUninit::new(ranked.kept as usize))
        };
        // SAFETY: `park` staged the tile.
        let write = |tile, side, kept, before| unsafe {
            self.drain(tile, side, tile * Self::TILE, Self::TILE as u32, kept, before);
        };
        let (full, shared) = (Self::TILING.full_tiles(self.len, 0), Self::SHARED.look_back);
        // SAFETY: the whole block is here. A short tile ends at the length, and has its own stretch of each output.
        unsafe {
            let Some(tile) = self.look_back.pipeline(shared, full, usize::wrapping_add, park, write) else { return };
            let (share, count) = Self::TILING.short(self.len, full, tile);
            let ranked = self.evaluate(share);
            self.look_back.post(tile, MaybeUninit::new(ranked.kept as usize), usize::wrapping_add);
            if Self::IS_STAGED {
                ranked.scatter::<BOTH>(share, |position, value| Self::SHARED.parked.write(position as usize, value));
            }
            let before = self.look_back.prefix(shared, tile, usize::wrapping_add);
            if Self::IS_STAGED {
                self.drain(tile, false, share.start, count as u32, ranked.kept, before);
            } else if let Some(offset) = self.settle(tile, share.start, count as u32, ranked.kept, before) {
                ranked.scatter::<BOTH>(share, |position, value| match position.checked_sub(ranked.kept) {
                    None => self.yes.put(offset + position as usize, value.assume_init()),
                    Some(rank) => self.no.put(share.start - offset + rank as usize, value.assume_init()),
                });
            }
        }
    }
}

// SAFETY: the look-back gets the tiles of the new length.
unsafe impl<R, Y: Write, N, C, T: Tuning, const BOTH: bool> Shorten<StoredLen> for Select<R, Y, N, C, T, BOTH>
where
    R: Read<Item = Flagged<Y::Item>>,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        self.look_back.shorten(Self::tiles(self.len))
    }
}
