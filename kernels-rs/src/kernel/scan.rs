//! Running folds in one pass, by decoupled look-back.

use super::tuning::{prefetch_ahead, resident};
use super::{Tile, Tuning};
use crate::Plain;
use crate::block::{LookBack, Relay, Shared};
use crate::entry::Kernel;
use crate::range::{Read, Write};
use crate::thread::{self, Choice, Items, LANES, Part, Shape, Share, Tiling, intrinsics, lane};
use crate::warp;
use core::mem::MaybeUninit;

/// The default tuning.
pub type Default = Tile<256, 128, 4, 4096>;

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
    /// Made for this grid.
    pub chain: LookBack<A>,
    /// The tuning.
    pub tuning: T,
}

impl<R, W, A, P, F, T, const EXCLUSIVE: bool> Scan<R, W, A, F, T, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Fn(A, A) -> A + Plain,
    T: Tuning,
{
    const SHAPE: Shape = Shape::wide(R::FOOTPRINT.then(W::FOOTPRINT), T::BYTES, Shape::MOST_ITEMS);
    const TILING: Tiling = Tiling { shape: Self::SHAPE, threads: T::THREADS };
    /// The last term of an exclusive scan is left out, which takes a short tile.
    const HELD: usize = EXCLUSIVE as usize;
    const WARPS: usize = T::THREADS / LANES;
    const RELAY: Relay<A> = Relay::at(0);
    const WARP_SUMS: Shared<A> = Shared::at(Self::RELAY.end(), Self::WARPS);

    /// The size of the grid for `len` items.
    pub fn blocks(len: usize) -> usize {
        Self::TILING.tiles(len, Self::HELD)
    }

    /// For each round, the fold of the warp's terms before this lane's run; and the fold of all of them.
    ///
    /// `terms` covers the terms that some later item needs, so no other reaches the operator here.
    #[inline]
    unsafe fn scan_warp(&self, items: &Items<(A, P)>, terms: Share) -> (Items<MaybeUninit<A>>, MaybeUninit<A>) {
        let (width, mut before_runs, mut carry) = (terms.shape.width, Items::new(), Choice::none());
        // SAFETY: the whole warp is here. Covered terms come first, and a fold is only used if all its lanes had one.
        unsafe {
            for round in 0..terms.shape.rounds {
                let mut run = Choice::none();
                for k in round * width..(round + 1) * width {
                    run = run.join(Choice::lazy(terms.has(k), || items.get(k).0), self.op);
                }
                let (lanes, through) = (terms.lanes(round), warp::scan(run.value(), run.is_kept(), self.op));
                let in_round = Choice::from_parts(lane() > 0 && lane() <= lanes, warp::shuffle_up(through, 1));
                before_runs.set(round, carry.join(in_round, self.op).value());
                carry = carry.join(Choice::from_parts(lanes == LANES, warp::shuffle(through, LANES - 1)), self.op);
            }
        }
        (before_runs, carry.value())
    }

    /// The fold of everything before this warp's items, if it has any.
    #[inline]
    unsafe fn before_warp(&self, tile: usize, terms: Share, warp_sum: MaybeUninit<A>) -> Choice<A> {
        let is_whole = |warp: usize| terms.covers(((warp + 1) * LANES * terms.shape.items() - 1) as u32);
        let (warp, mut tile_sum) = (thread::warp(), MaybeUninit::uninit());
        // SAFETY: barriers part the three uses of the sums. Whole warps come first, and only their sums are used.
        unsafe {
            if lane() == 0 {
                Self::WARP_SUMS.write(warp, warp_sum);
            }
            intrinsics::barrier();
            if warp == 0 {
                let live = lane() < Self::WARPS && is_whole(lane());
                let own = if live { Self::WARP_SUMS.read(lane()) } else { MaybeUninit::uninit() };
                let through = warp::scan(own, live, self.op);
                tile_sum = warp::shuffle(through, Self::WARPS - 1);
                if live {
                    Self::WARP_SUMS.write(lane(), through);
                }
            }
            self.chain.post(tile, tile_sum);
            let tiles = self.chain.prefix(Self::RELAY, tile, tile_sum, self.op);
            let warps = Choice::lazy(warp > 0 && is_whole(warp - 1), || Self::WARP_SUMS.get(warp - 1));
            Choice::from(self.init).join(tiles, self.op).join(warps, self.op)
        }
    }

    #[inline]
    unsafe fn scan_tile(&self, tile: usize, share: Share, terms: Share) {
        let width = share.shape.width;
        // SAFETY: every term before an item is covered by `terms`, so the folds that the item uses are whole.
        unsafe {
            let mut items = self.input.load(share);
            let (before_runs, warp_sum) = self.scan_warp(&items, terms);
            let before_warp = self.before_warp(tile, terms, warp_sum);
            for round in 0..share.shape.rounds {
                let follows = (round > 0 || lane() > 0) && share.has(round * width);
                let mut fold = before_warp.join(Choice::from_parts(follows, before_runs.get(round)), self.op);
                for k in round * width..(round + 1) * width {
                    if share.has(k) {
                        let ((term, payload), before) = (items.get(k), fold);
                        let needed = !EXCLUSIVE || (k + 1 < (round + 1) * width && share.has(k + 1));
                        fold = fold.join(Choice::new(needed, term), self.op);
                        items.set(k, (if EXCLUSIVE { before } else { fold }.value().assume_init(), payload));
                    }
                }
            }
            self.output.store(share, |k| items.get(k));
        }
    }
}

impl<R, W, A, P, F, T, const EXCLUSIVE: bool> Kernel for Scan<R, W, A, F, T, EXCLUSIVE>
where
    R: Read<Item = (A, P)>,
    W: Write<Item = (A, P)>,
    A: Plain,
    P: Plain,
    F: Fn(A, A) -> A + Plain,
    T: Tuning,
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(R::FOOTPRINT.largest);
    const SHARED_BYTES: usize = Self::WARP_SUMS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the whole block is here, and the last tile is cut at the length.
        unsafe {
            prefetch_ahead::<T, R>(&self.input, self.len, Self::TILING.full_len());
            let tile = self.chain.claim(Self::RELAY);
            match Self::TILING.part(self.len, Self::HELD, tile) {
                Part::Full(share) => self.scan_tile(tile, share, share),
                Part::Short(share, count) => {
                    self.scan_tile(tile, share, share.cut(count.min(self.len - Self::HELD - share.start)));
                }
            }
        }
    }
}
