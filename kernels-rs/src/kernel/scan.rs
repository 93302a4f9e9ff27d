//! Running folds in one pass, by decoupled look-back.

use super::Tuning;
use super::prefetch::prefetch_ahead;
use super::shortened::{Refit, Shorten};
use super::tuning::{LARGEST_PARKED, resident};
use crate::block::{LookBack, PipelineShared};
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::{self, Flagged, Footprint, Items, LANES, Shape, Share, Tiling, intrinsics, lane};
use crate::{Operator, Plain, warp};
use core::mem::MaybeUninit;

tuning!(pub DefaultTuning { threads: 256, bytes_per_thread: 112, resident_blocks: 3, prefetch_kib: 2048 });
// As for a selection.
tuning!(pub ForLookups { threads: 256, bytes_per_thread: 64, resident_blocks: 4, spreads_short_inputs: true });

/// An item's fold within its tile, which the first item of an exclusive scan lacks, and its payload.
type Local<A, P> = (MaybeUninit<A>, P);

/// An item is a term and a payload. The output gets the fold at that index, and the payload as it was.
#[derive(Clone, Copy)]
pub struct Scan<R, W, A, F, T, const EXCLUSIVE: bool> {
    /// The number of items: not 0.
    pub len: usize,
    /// The items.
    pub input: R,
    /// It may be the memory that `input` reads at the same index.
    pub output: W,
    /// What the fold starts with: `Some` if `EXCLUSIVE`.
    pub init: Option<A>,
    /// The operator.
    pub op: F,
    /// Made for [`tiles`](Self::tiles).
    pub look_back: LookBack<A>,
    /// The tuning.
    pub tuning: T,
}

impl<R, W, A: Plain, P: Plain, F: Operator<A>, T: Tuning, const EXCLUSIVE: bool> Scan<R, W, A, F, T, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
{
    const FOOTPRINT: Footprint = R::FOOTPRINT.then(W::FOOTPRINT).then(Footprint::staged::<(A, P)>());
    const TILING: Tiling = Tiling {
        shape: Shape::wide(Self::FOOTPRINT, T::BYTES_PER_THREAD, Shape::MOST_ITEMS),
        threads: T::THREADS,
        has_full: size_of::<(A, P)>() <= LARGEST_PARKED,
        spreads: T::PARAMETERS.spreads_short_inputs,
    };
    /// Items at the end that must lie in a short tile, since only that can leave out an exclusive scan's last term.
    const HELD: usize = EXCLUSIVE as usize;
    /// A parked tile is written a word to a lane, which is as fast whether the output is aligned or not.
    const WRITTEN: Shape = {
        let Shape { width, rounds } = Self::TILING.shape;
        let narrow = match W::FOOTPRINT.widest {
            1 => thread::min(width, 4),
            2 => thread::min(width, 2),
            4 | 8 => 1,
            _ => width,
        };
        Shape { width: narrow, rounds: rounds * width / narrow }
    };
    /// Parked items lie in a row for each slot. The gap puts the items of a run in different banks.
    const ROW: usize = T::THREADS + LANES / Self::TILING.shape.width % LANES;
    const SHARED: PipelineShared<A, A, Local<A, P>> =
        PipelineShared::new(T::WARPS, if Self::TILING.has_full { Self::ROW * Self::TILING.shape.items() } else { 0 });

    /// The number of tiles of `len` items.
    pub fn tiles(len: usize) -> usize {
        Self::TILING.tiles(len, Self::HELD)
    }

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.look_back.blocks(
            Self::TILING.least_blocks().max(multiprocessors * T::PARAMETERS.resident_blocks),
            Self::TILING.has_full,
        )
    }

    /// For each round, the fold of the warp's terms before this lane's run; and the fold of all of them.
    ///
    /// `terms` covers the terms that some later item needs, so no other reaches the operator here.
    ///
    /// # Safety
    /// The whole warp calls it, and each slot that `terms` covers has an item.
    #[inline]
    unsafe fn scan_warp(&self, items: &Items<(A, P)>, terms: Share) -> (Items<MaybeUninit<A>>, MaybeUninit<A>) {
        let (width, mut before_runs, mut carry) = (terms.shape.width, Items::new(), Flagged::none());
        // SAFETY: the whole warp is here. Covered terms come first, and a fold is only used if all its lanes had one.
        unsafe {
            for round in 0..terms.shape.rounds {
                let mut run = Flagged::none();
                for k in round * width..(round + 1) * width {
                    run = run.join(Flagged::lazy(terms.has(k), || items.get(k).0), self.op);
                }
                let (lanes, through) = (terms.lanes(round), warp::scan(LANES, run.value(), run.is_kept(), self.op));
                let in_round = Flagged::from_parts(lane() > 0 && lane() <= lanes, warp::shuffle_up(through, 1));
                before_runs.set(round, carry.join(in_round, self.op).value());
                carry = carry.join(Flagged::from_parts(lanes == LANES, warp::shuffle(through, LANES - 1)), self.op);
            }
        }
        (before_runs, carry.value())
    }

    /// The fold of the tile's terms before this warp's, and of all of them. It includes a barrier.
    ///
    /// # Safety
    /// The whole block calls it, with what [`scan_warp`](Self::scan_warp) gave, and a barrier since the last call.
    #[inline]
    unsafe fn scan_block(&self, terms: Share, warp_sum: MaybeUninit<A>) -> (Flagged<A>, MaybeUninit<A>) {
        let is_whole = |warp: usize| terms.covers(((warp + 1) * LANES * terms.shape.items() - 1) as u32);
        let (warp, live) = (thread::warp(), lane() < T::WARPS && is_whole(lane()));
        // SAFETY: the barrier parts the uses of the sums. Whole warps come first, and only their sums are used.
        unsafe {
            if lane() == 0 {
                Self::SHARED.warps.write(warp, warp_sum);
            }
            intrinsics::barrier();
            let through = warp::scan(T::WARPS, Self::SHARED.warps.read(lane().min(T::WARPS - 1)), live, self.op);
            let before = warp::shuffle(through, warp + LANES - 1);
            (Flagged::from_parts(warp > 0 && is_whole(warp - 1), before), warp::shuffle(through, T::WARPS - 1))
        }
    }

    /// Reads a tile and scans it as if it were the first. Also gives its sum. It includes a barrier.
    ///
    /// # Safety
    /// As for `scan_block`. The indices of `share` are live, and `terms` covers all but perhaps the last of them.
    #[inline]
    unsafe fn scan_tile(&self, share: Share, terms: Share) -> (Items<Local<A, P>>, MaybeUninit<A>) {
        let (width, mut locals) = (share.shape.width, Items::new());
        // SAFETY: every term before an item is covered by `terms`, so the folds that the item uses are whole.
        unsafe {
            let items = self.input.load(share);
            let (before_runs, warp_sum) = self.scan_warp(&items, terms);
            let (before_warp, sum) = self.scan_block(terms, warp_sum);
            for round in 0..share.shape.rounds {
                let follows = (round > 0 || lane() > 0) && share.has(round * width);
                let mut fold = before_warp.join(Flagged::from_parts(follows, before_runs.get(round)), self.op);
                for k in round * width..(round + 1) * width {
                    if share.has(k) {
                        let ((term, payload), before) = (items.get(k), fold);
                        let needed = !EXCLUSIVE || (k + 1 < (round + 1) * width && share.has(k + 1));
                        fold = fold.join(Flagged::new(needed, term), self.op);
                        locals.set(k, (if EXCLUSIVE { before } else { fold }.value(), payload));
                    }
                }
            }
            (locals, sum)
        }
    }

    /// Writes a tile, given the fold of the tiles before it.
    ///
    /// # Safety
    /// The indices of `share` are this block's, and `local` gives what [`scan_tile`](Self::scan_tile) did for them.
    #[inline]
    unsafe fn finish(&self, share: Share, tiles: Flagged<A>, local: impl Fn(usize) -> Local<A, P>) {
        let before = Flagged::from(self.init).join(tiles, self.op);
        // SAFETY: only the first item of an exclusive tile has no local fold, and then there is an `init`.
        unsafe {
            self.output.store(share, |k| {
                let (fold, payload) = local(k);
                let has_fold = !EXCLUSIVE || k > 0 || thread::index() > 0;
                (before.join(Flagged::from_parts(has_fold, fold), self.op).value().assume_init(), payload)
            });
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R, W, A: Plain, P: Plain, F: Operator<A>, T: Tuning, const EXCLUSIVE: bool> Kernel
    for Scan<R, W, A, F, T, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the tile is full, and the slots are this thread's.
        let park = |tile, side| unsafe {
            prefetch_ahead::<T, R>(&self.input, self.len, tile, Self::TILING.full_len());
            let (locals, sum) = self.scan_tile(Self::TILING.full(tile), Self::TILING.full(tile));
            for k in 0..Self::TILING.shape.items() {
                Self::SHARED.parked.half(side).set(k * Self::ROW + thread::index(), locals.get(k));
            }
            ((), sum)
        };
        let write = |tile, side, (), before| {
            let (share, width) = (Share::full(Self::WRITTEN, tile * Self::TILING.full_len()), Self::TILING.shape.width);
            // The slot of a position in a warp's part. It may be applied to a lane's start and a distance separately.
            let slot = |at: usize| (at / (LANES * width) * width + at % width) * Self::ROW + at / width % LANES;
            let first = thread::warp() * LANES + slot(lane() * Self::WRITTEN.width);
            // SAFETY: the slots are those that `park` filled.
            unsafe {
                self.finish(share, before, |k| Self::SHARED.parked.half(side).get(first + slot(share.distance(k))))
            }
        };
        let full = Self::TILING.full_tiles(self.len, Self::HELD);
        // SAFETY: the whole block is here, and a short tile ends at the length.
        unsafe {
            if let Some(tile) = self.look_back.pipeline(Self::SHARED.look_back, full, &self.op, park, write) {
                let (share, count) = Self::TILING.short(self.len, full, tile);
                let (locals, sum) =
                    self.scan_tile(share, share.truncated(count.min(self.len - Self::HELD - share.start)));
                self.look_back.post(tile, sum, self.op);
                self.finish(share, self.look_back.prefix(Self::SHARED.look_back, tile, self.op), |k| locals.get(k));
            }
        }
    }
}

// SAFETY: the look-back gets the tiles of the new length.
unsafe impl<R, W, A: Plain, P: Plain, F: Operator<A>, T: Tuning, L: Refit<(R, W)>, const EXCLUSIVE: bool> Shorten<L>
    for Scan<R, W, A, F, T, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
{
    #[inline]
    unsafe fn shorten(&mut self, len: L) -> bool {
        // SAFETY: the caller's promise.
        (self.len, (self.input, self.output)) = unsafe { len.refit(self.len, (self.input, self.output)) };
        self.len > 0 && self.look_back.shorten(Self::tiles(self.len))
    }
}
