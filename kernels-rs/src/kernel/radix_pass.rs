//! One pass of onesweep radix sort: a stable partition by one digit, in one read and one write of the data.
//!
//! A tile counts its digits and posts the counts at once. It then ranks its items into shared memory, and only after
//! that looks back, by when the tiles before it have mostly posted theirs.

use super::copy_back::Step;
use super::radix_plan::Route;
use super::tuning::{OrRoomy, prefetch_ahead, resident};
use super::{Tile, Tuning};
use crate::block::{DigitLookBack, Shared, claim_tile, sum_warps};
use crate::entry::Kernel;
use crate::fault::Fault;
use crate::order::{Digits, KeyOf, RADIX};
use crate::range::{Address, Columns, Read, Write};
use crate::thread::{self, Footprint, Items, LANES, Shape, Share, intrinsics, lane};
use crate::warp;

/// The default tuning. `THREADS` is at least `RADIX`, and `DETAIL` is how many tiles one step of look-back reads.
///
/// Items of more than 4 bytes take the roomy one if they can: the items of a digit then make longer writes.
pub type Default = OrRoomy<Portable, Tile<256, 256, 2, 0, 4>>;
/// What every item takes on a GPU with 64 KiB of shared memory.
pub type Portable = Tile<256, 128, 4, 0, 4>;

/// A launch sorts one portion of the data: few enough items for the counts of the look-back.
#[derive(Clone, Copy)]
pub struct Portion {
    /// Its first tile.
    pub first_tile: usize,
    /// A zeroed word.
    pub tickets: Address<u32>,
    /// `RADIX` words for each of its tiles: zeroed, or as this portion left them in the pass before.
    pub states: Address<u32>,
    /// For each digit, the index at which its items of this portion start.
    pub starts: Address<u64>,
    /// Gets the same for the next portion.
    pub next_starts: Address<u64>,
}

/// Moves the items of a portion to the other buffer.
#[derive(Clone, Copy)]
pub struct Pass<D, S, K, T> {
    /// The number of items in all portions.
    pub len: usize,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: S,
    /// The items' keys.
    pub key: K,
    /// Which digit.
    pub place: usize,
    /// What the plan has for this digit.
    pub route: Address<Route>,
    /// For each digit, the index at which its items start.
    pub starts: Address<u64>,
    /// The part of the data to move.
    pub portion: Portion,
    /// This step.
    pub step: Step,
    /// The tuning.
    pub tuning: T,
}

impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Pass<D, S, K, T> {
    const SHAPE: Shape = {
        let staged = Footprint { stored: size_of::<D::Item>() + !K::STEADY as usize, ..D::FOOTPRINT };
        Shape::of_width(1, staged, T::BYTES, Shape::MOST_ITEMS)
    };
    /// Items in a tile. The grid has a block for each tile of the portion.
    pub const TILE_LEN: usize = T::THREADS * Self::SHAPE.items();
    /// The most tiles in a portion.
    pub const PORTION_TILES: usize = DigitLookBack::MOST_ITEMS / Self::TILE_LEN;
    const WARPS: usize = T::THREADS / LANES;

    const TICKET: Shared<u32> = Shared::at(0, 1);
    /// The place again. A digit found from this copy is computed afresh, and not kept in a register meanwhile.
    const PLACE: Shared<u32> = Shared::at(Self::TICKET.end(), 1);
    /// The number of slots past the end of the data. It waits here to spare a register.
    const PADDING: Shared<u32> = Shared::at(Self::PLACE.end(), 1);
    /// The position after that of the tile's last slot.
    const PADDING_END: Shared<u32> = Shared::at(Self::PADDING.end(), 1);
    const WARP_SUMS: Shared<u32> = Shared::at(Self::PADDING_END.end(), Self::WARPS);
    /// For each digit, what turns a position in the ranked tile into an index of the output.
    const SHIFTS: Shared<u64> = Shared::at(Self::WARP_SUMS.end(), RADIX);
    /// Their low halves, side by side.
    const LOW_SHIFTS: Shared<u32> = Shared::at(Self::SHIFTS.end(), RADIX);
    /// For each warp and digit, first a count and then the next free position.
    const BINS: Shared<u32> = Shared::at(Self::LOW_SHIFTS.end(), Self::WARPS * RADIX);
    const RANKED: Shared<D::Item> = Shared::at(Self::BINS.end(), Self::TILE_LEN);
    /// A key that might change is asked once in a pass, and its digit goes along with the item.
    const DIGITS: Shared<u8> = Shared::at(Self::RANKED.end(), if K::STEADY { 0 } else { Self::TILE_LEN });

    #[inline]
    fn digit(&self, item: D::Item, place: usize) -> u8 {
        Digits::digit(self.key.key_of(item), place)
    }

    #[inline]
    fn bin(digit: u8) -> *mut u32 {
        Self::BINS.slot(thread::warp() * RADIX).wrapping_add(digit as usize)
    }

    /// This thread's items. In the last tile, slots past the end repeat the last item.
    #[inline]
    unsafe fn load(&self, input: &impl Read<Item = D::Item>, share: Share, padding: u32) -> Items<D::Item> {
        let (mut items, last) = (Items::new(), Self::TILE_LEN as u32 - 1 - padding);
        // SAFETY: only indices below the length are read, and the whole block takes the same branch.
        unsafe {
            // The barriers keep the optimiser from sharing the loads of both branches and both buffers, for which it
            // would hold an address for each item.
            if padding == 0 {
                items = input.load(share);
                intrinsics::warp_barrier();
            } else {
                for k in share.slots() {
                    items.set(k, input.get(share.start + share.position(k).min(last) as usize));
                }
                intrinsics::warp_barrier();
            }
        }
        items
    }

    /// Counts the digits of each warp, and returns this thread's. All padding has one digit.
    #[inline]
    unsafe fn count(&self, items: &Items<D::Item>, share: Share, padding: u32) -> Items<u8> {
        let mut digits = Items::new();
        // SAFETY: a warp's bins are its own, and are cleared before any lane adds to them.
        unsafe {
            for k in 0..RADIX / LANES {
                Self::bin((k * LANES + lane()) as u8).write(0);
            }
            intrinsics::warp_barrier();
            for k in share.slots() {
                let asked = K::STEADY || share.position(k) + padding < Self::TILE_LEN as u32;
                digits.set(k, if asked { self.digit(items.get(k), self.place) } else { u8::MAX });
                intrinsics::shared_add(Self::bin(digits.get(k)), 1);
            }
        }
        digits
    }

    /// Posts the tile's counts and turns the bins into positions. Thread `d` gets the first position and the count of
    /// digit `d`.
    #[inline]
    unsafe fn position(chain: DigitLookBack) -> (u32, u32) {
        let (digit, mut count) = (thread::index(), 0u32);
        // SAFETY: between the first and last barriers, the bins of a digit belong to its thread.
        unsafe {
            intrinsics::barrier();
            if digit < RADIX {
                for warp in 0..Self::WARPS {
                    count += Self::BINS.get(warp * RADIX + digit);
                }
                chain.post(count);
            }
            let (before_lane, in_warp) = warp::sum_scan(count);
            let first = sum_warps(in_warp, Self::WARP_SUMS).0 + before_lane;
            if thread::index() < RADIX {
                let mut next = first;
                for bin in (0..Self::WARPS).map(|warp| Self::BINS.slot(warp * RADIX + digit)) {
                    next += bin.replace(next);
                }
            }
            intrinsics::barrier();
            (first, count)
        }
    }

    /// Puts each item at its position, in order of digit and then of index.
    #[inline]
    unsafe fn rank(&self, items: &Items<D::Item>, digits: &Items<u8>, share: Share) {
        // SAFETY: the whole warp is here. The digits are those that were counted, so positions are distinct.
        unsafe {
            let place = Self::PLACE.get(0) as usize;
            for k in share.slots() {
                let digit = if K::STEADY { self.digit(items.get(k), place) } else { digits.get(k) };
                let peers = warp::peers(u32::from(digit));
                // The highest of the peers takes positions for all: it knows their number from its own rank.
                let through = (peers & (u32::MAX >> (LANES - 1 - lane()))).count_ones();
                let is_leader = peers & ((u32::MAX << 1) << lane()) == 0;
                let end = Self::bin(digit).read().wrapping_add(through);
                intrinsics::warp_barrier();
                if is_leader {
                    Self::bin(digit).write(end);
                }
                intrinsics::warp_barrier();
                Self::RANKED.set((end as usize).wrapping_sub(1), items.get(k));
                if !K::STEADY {
                    Self::DIGITS.set((end as usize).wrapping_sub(1), digit);
                }
                if k + 1 == share.shape.items() && thread::index() + 1 == T::THREADS {
                    Self::PADDING_END.set(0, end);
                }
            }
        }
    }

    /// Finds where the tile's items of this thread's digit go. The last tile checks that the digits were as counted.
    #[inline]
    unsafe fn locate(&self, chain: DigitLookBack, tile: usize, (first, count): (u32, u32), from_scratch: bool) {
        let digit = thread::index();
        // SAFETY: each table has a slot for each digit, and this thread has one of them.
        unsafe {
            let start = self.portion.starts.at(digit).read() + u64::from(chain.prefix(count, T::DETAIL));
            Self::SHIFTS.set(digit, start.wrapping_sub(u64::from(first)));
            Self::LOW_SHIFTS.set(digit, (start as u32).wrapping_sub(first));
            let end = start + u64::from(count);
            if (self.portion.first_tile + tile + 1) * Self::TILE_LEN >= self.len {
                if !K::STEADY && digit + 1 < RADIX && end != self.starts.at(digit + 1).read() {
                    self.step.fail(Fault::UnsteadyKey, from_scratch);
                }
            } else if tile + 1 == intrinsics::blocks() as usize {
                self.portion.next_starts.at(digit).write(end);
            }
        }
    }

    /// Writes the item at a position of the ranked tile to its place. If `NARROW`, every index fits 32 bits.
    #[inline]
    unsafe fn send<const NARROW: bool>(&self, output: &impl Write<Item = D::Item>, position: usize) {
        // SAFETY: with steady keys the indices are a permutation. Otherwise they are checked, and if two meet the pass
        // fails and its output is never read.
        unsafe {
            let item = Self::RANKED.get(position);
            let digit = if K::STEADY { self.digit(item, self.place) } else { Self::DIGITS.get(position) };
            let mut index = Self::LOW_SHIFTS.get(digit as usize).wrapping_add(position as u32) as usize;
            if !NARROW {
                index = Self::SHIFTS.get(digit as usize).wrapping_add(position as u64) as usize;
            }
            if K::STEADY || index < self.len {
                output.put(index, item);
            }
        }
    }

    /// Writes the ranked tile out. Adjacent threads write adjacent items of a digit.
    #[inline]
    unsafe fn drain(&self, output: &impl Write<Item = D::Item>, padding: u32) {
        // SAFETY: the padding came last in the tile, so it is the last of its digit, and is left out.
        unsafe {
            if padding == 0 && self.len <= u32::MAX as usize {
                (0..Self::SHAPE.items()).for_each(|k| self.send::<true>(output, k * T::THREADS + thread::index()));
                return;
            }
            let (skipped, mut position) = (Self::PADDING_END.get(0) - padding, thread::index() as u32);
            while position < intrinsics::opaque(Self::TILE_LEN as u32) {
                if position.wrapping_sub(skipped) >= padding {
                    self.send::<false>(output, position as usize);
                }
                position += T::THREADS as u32;
            }
        }
    }

    #[inline]
    unsafe fn sort_tile(&self, tile: usize, from_scratch: bool) {
        let share = Share::full(Self::SHAPE, (self.portion.first_tile + tile) * Self::TILE_LEN);
        let padding = Self::TILE_LEN.saturating_sub(self.len - share.start) as u32;
        let chain = DigitLookBack::new(self.portion.states.at(0), tile, from_scratch);
        // SAFETY: the whole block is here, and the buffer that the route names holds the items.
        unsafe {
            if thread::index() == 0 {
                Self::PLACE.set(0, self.place as u32);
                Self::PADDING.set(0, padding);
            }
            let items = if from_scratch {
                self.load(&self.scratch, share, padding)
            } else {
                self.load(&self.data, share, padding)
            };
            let digits = self.count(&items, share, padding);
            let own_digit = Self::position(chain);
            self.rank(&items, &digits, share);
            if thread::index() < RADIX {
                self.locate(chain, tile, own_digit, from_scratch);
            }
            intrinsics::barrier();
            let padding = Self::PADDING.get(0);
            if from_scratch { self.drain(&self.data, padding) } else { self.drain(&self.scratch, padding) }
        }
    }
}

impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Kernel for Pass<D, S, K, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = match size_of::<D::Item>() {
        ..=4 if K::STEADY => T::RESIDENT,
        size => thread::min(2, resident::<T>(size)),
    };
    const SHARED_BYTES: usize = Self::DIGITS.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: all threads take the same branches, and the last tile is cut at the length.
        unsafe {
            let route = self.route.at(0).read();
            if route == Route::Skip || (!K::STEADY && self.step.is_cancelled()) {
                return;
            }
            let from_scratch = route == Route::FromScratch;
            if self.portion.first_tile == 0 {
                if from_scratch {
                    prefetch_ahead::<T, _>(&self.scratch, self.len, intrinsics::block() as usize, Self::TILE_LEN);
                } else {
                    prefetch_ahead::<T, _>(&self.data, self.len, intrinsics::block() as usize, Self::TILE_LEN);
                }
            }
            self.sort_tile(claim_tile(self.portion.tickets.at(0), Self::TICKET), from_scratch);
        }
    }
}
