//! Selection and partition in one pass, by decoupled look-back.

use super::tuning::{prefetch_ahead, resident};
use super::{Tile, Tuning};
use crate::block::{Compactor, LookBack, Shared};
use crate::entry::Kernel;
use crate::range::{Choice, Read, Write};
use crate::thread::{self, Footprint, Items, Part, Shape, Share, Tiling, intrinsics};
use crate::warp;
use core::mem::MaybeUninit;

/// The default tuning.
pub type Default = Tile<256, 128, 4, 4096>;

/// Larger items go straight from registers to the output.
const LARGEST_STAGED: usize = 128;

/// An output, and how many items it can take.
#[derive(Clone, Copy)]
pub struct Outlet<W> {
    /// Where items go.
    pub output: W,
    /// Items past this many are counted but not written.
    pub room: usize,
}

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
    /// Made for this grid, and ordered if `in_place`.
    pub chain: LookBack<usize>,
    /// Index 0 gets the number of kept items.
    pub count: C,
    /// The tuning.
    pub tuning: T,
}

impl<R, Y, N, C, T, const BOTH: bool> Select<R, Y, N, C, T, BOTH>
where
    R: Read<Item = Choice<Y::Item>>,
    Y: Write,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const SHAPE: Shape = {
        let staged = Footprint { stored: size_of::<Y::Item>(), ..Footprint::computed::<Y::Item>() };
        Shape::wide(R::FOOTPRINT.then(staged), T::BYTES, Shape::MOST_ITEMS)
    };
    const TILING: Tiling = Tiling { shape: Self::SHAPE, threads: T::THREADS };
    const TILE: usize = Self::TILING.full_len();
    const IS_STAGED: bool = size_of::<Y::Item>() <= LARGEST_STAGED;
    const COMPACTOR: Compactor = Compactor::at(0, T::THREADS);
    const STAGED: Shared<Y::Item> = Shared::at(Self::COMPACTOR.end(), if Self::IS_STAGED { Self::TILE } else { 0 });

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize) -> usize {
        Self::TILING.tiles(len, 0)
    }

    /// The values of this thread's slots, and a bit for each one that is kept.
    #[inline]
    unsafe fn evaluate(&self, share: Share) -> (Items<MaybeUninit<Y::Item>>, u32) {
        let (mut values, mut kept) = (Items::new(), 0);
        // SAFETY: only slots that have an item are read.
        unsafe {
            let fetched = self.input.fetch(share);
            for k in share.slots() {
                let choice = if share.has(k) { self.input.item(&fetched, share, k) } else { Choice::none() };
                values.set(k, choice.value());
                kept |= u32::from(intrinsics::opaque_flag(choice.is_kept())) << k;
            }
        }
        (values, kept)
    }

    /// For each round, how many items the warp keeps before this lane's run; and how many it keeps in all.
    ///
    /// The counts of several rounds share a word, and so a scan.
    #[inline]
    unsafe fn rank(Shape { width, rounds }: Shape, kept: u32) -> (Items<u32>, u32) {
        let bits = if width <= 4 { 8 } else { 16 };
        let (per_word, field, run) = (32 / bits, (1 << bits) - 1, u32::MAX >> (32 - width));
        let (mut ranks, mut total) = (Items::new(), 0u32);
        for word in 0..rounds.div_ceil(per_word) {
            let (first, mut counts) = (word * per_word, 0);
            for k in 0..per_word {
                if first + k < rounds {
                    counts |= (kept & (run << ((first + k) * width))).count_ones() << (k * bits);
                }
            }
            // SAFETY: the whole warp is here.
            let (before, all) = unsafe { warp::sum_scan(counts) };
            for k in 0..per_word {
                if first + k < rounds {
                    // SAFETY: there are at most 32 rounds.
                    unsafe { ranks.set(first + k, total.wrapping_add((before >> (k * bits)) & field)) };
                    total = total.wrapping_add((all >> (k * bits)) & field);
                }
            }
        }
        (ranks, total)
    }

    #[inline]
    unsafe fn select_tile(&self, tile: usize, share: Share, count: u32) {
        // SAFETY: the whole block is here. Ranks are distinct and below the tile's count, and offsets follow from them.
        unsafe {
            let (values, mask) = self.evaluate(share);
            let (ranks, kept_by_warp) = Self::rank(share.shape, mask);
            let (before_warp, kept) = Self::COMPACTOR.count(&self.chain, tile, kept_by_warp);
            let ranked = Ranked { share, values, mask, ranks, before_warp, kept };
            if Self::IS_STAGED {
                ranked.place::<BOTH>(|position, value| Self::STAGED.write(position as usize, value));
            }
            let offset = Self::COMPACTOR.offset(&self.chain, tile, kept);
            if thread::index() == 0 && tile + 1 == intrinsics::blocks() as usize {
                self.count.put(0, offset + kept as usize);
            }
            // A tile that does not move is not written, since the next tile may be reading its last item.
            if self.in_place && offset == share.start && kept == count {
                return;
            }
            let (yes, no, rejected_before) = (&self.yes, &self.no, share.start - offset);
            if Self::IS_STAGED {
                Self::COMPACTOR.drain(Self::STAGED, 0..kept, &yes.output, offset, yes.room);
                if BOTH {
                    Self::COMPACTOR.drain(Self::STAGED, kept..count, &no.output, rejected_before, no.room);
                }
            } else {
                ranked.place::<BOTH>(|position, value| match position.checked_sub(kept) {
                    None => yes.put(offset + position as usize, value.assume_init()),
                    Some(rank) => no.put(rejected_before + rank as usize, value.assume_init()),
                });
            }
        }
    }
}

/// A thread's values, and what it takes to find their places.
struct Ranked<V: Copy> {
    share: Share,
    values: Items<MaybeUninit<V>>,
    mask: u32,
    ranks: Items<u32>,
    before_warp: u32,
    kept: u32,
}

impl<V: Copy> Ranked<V> {
    /// Calls `put` with the position in the partitioned tile of each kept value and, if `BOTH`, of each other one.
    #[inline]
    fn place<const BOTH: bool>(&self, put: impl Fn(u32, MaybeUninit<V>)) {
        let Shape { width, rounds } = self.share.shape;
        for round in 0..rounds {
            // SAFETY: every round has a rank.
            let mut rank = self.before_warp.wrapping_add(unsafe { self.ranks.get(round) });
            for k in round * width..(round + 1) * width {
                let is_kept = self.mask & (1 << k) != 0;
                if is_kept || (BOTH && self.share.has(k)) {
                    let rejected = self.kept.wrapping_add(self.share.position(k)).wrapping_sub(rank);
                    // SAFETY: every slot was filled.
                    put(if is_kept { rank } else { rejected }, unsafe { self.values.get(k) });
                }
                rank = rank.wrapping_add(u32::from(is_kept));
            }
        }
    }
}

impl<W: Write> Outlet<W> {
    /// # Safety
    /// No other thread writes index `i`.
    #[inline]
    unsafe fn put(&self, i: usize, item: W::Item) {
        if i < self.room {
            // SAFETY: indices below the room are live.
            unsafe { self.output.put(i, item) }
        }
    }
}

impl<R, Y, N, C, T, const BOTH: bool> Kernel for Select<R, Y, N, C, T, BOTH>
where
    R: Read<Item = Choice<Y::Item>>,
    Y: Write,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::STAGED.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole block is here, and the last tile is cut at the length.
        unsafe {
            prefetch_ahead::<T, R>(&self.input, self.len, Self::TILE);
            let tile = Self::COMPACTOR.claim(&self.chain);
            match Self::TILING.part(self.len, 0, tile) {
                Part::Full(share) => self.select_tile(tile, share, Self::TILE as u32),
                Part::Short(share, count) => self.select_tile(tile, share, count as u32),
            }
        }
    }
}
