//! One pass of onesweep radix sort: a stable partition by one digit, in one read and one write of the data.
//!
//! A tile counts its digits and posts the counts at once. It then ranks its items into shared memory, and only after
//! that looks back, by when the tiles before it have mostly posted theirs.

use super::copy_back::Step;
use super::radix_plan::Route;
use super::tuning::{prefetch_ahead, resident};
use super::{Tile, Tuning};
use crate::block::{DigitLookBack, Shared, claim_tile, sum_warps};
use crate::entry::Kernel;
use crate::fault::Fault;
use crate::order::{Digits, KeyOf, RADIX};
use crate::range::{Address, Read, Write};
use crate::thread::{self, Footprint, Items, LANES, Shape, Share, intrinsics, lane};
use crate::warp;

/// The default tuning. `THREADS` is at least `RADIX`, and `DETAIL` is how many tiles one step of look-back reads.
pub type Default = Tile<256, 128, 4, 0, 4>;

/// A launch sorts one portion of the data: few enough items for the counts of the look-back.
#[derive(Clone, Copy)]
pub struct Portion {
    /// Its first tile.
    pub first_tile: usize,
    /// A zeroed word.
    pub tickets: Address<u32>,
    /// For each digit, the index at which its items of this portion start.
    pub starts: Address<u64>,
    /// Gets the same for the next portion.
    pub next_starts: Address<u64>,
}

/// Moves the items of a portion to the other buffer.
#[derive(Clone, Copy)]
pub struct Pass<D: Write, K, T> {
    /// The number of items in all portions.
    pub len: usize,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: D::Mirror,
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
    /// `RADIX` words for each tile of the data, zeroed before the first pass.
    pub states: Address<u32>,
    /// This step.
    pub step: Step,
    /// The tuning.
    pub tuning: T,
}

impl<D: Read + Write, K: KeyOf<D::Item>, T: Tuning> Pass<D, K, T> {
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
    const WARP_SUMS: Shared<u32> = Shared::at(Self::PLACE.end(), Self::WARPS);
    /// For each digit, what turns a position in the ranked tile into an index of the output.
    const SHIFTS: Shared<u64> = Shared::at(Self::WARP_SUMS.end(), RADIX);
    /// For each warp and digit, first a count and then the next free position.
    const BINS: Shared<u32> = Shared::at(Self::SHIFTS.end(), Self::WARPS * RADIX);
    const RANKED: Shared<D::Item> = Shared::at(Self::BINS.end(), Self::TILE_LEN);
    /// A key that might change is asked once in a pass, and its digit goes along with the item.
    const DIGITS: Shared<u8> = Shared::at(Self::RANKED.end(), if K::STEADY { 0 } else { Self::TILE_LEN });

    #[inline]
    fn digit(&self, item: D::Item, place: usize) -> u8 {
        Digits::digit(self.key.key_of(item), place)
    }

    #[inline]
    fn bin(digit: u8) -> *mut u32 {
        Self::BINS.slot(thread::warp() * RADIX + digit as usize)
    }

    /// Counts the digits of each warp, and returns this thread's.
    #[inline]
    unsafe fn count(&self, items: &Items<D::Item>, share: Share) -> Items<u8> {
        let mut digits = Items::new();
        // SAFETY: a warp's bins are its own, and are cleared before any lane adds to them.
        unsafe {
            for k in 0..RADIX / LANES {
                Self::bin((k * LANES + lane()) as u8).write(0);
            }
            intrinsics::warp_barrier();
            for k in share.slots() {
                digits.set(k, 0);
                if share.has(k) {
                    digits.set(k, self.digit(items.get(k), self.place));
                    intrinsics::shared_add(Self::bin(digits.get(k)), 1);
                }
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
            if digit < RADIX {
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
                let digit = if K::STEADY && share.has(k) { self.digit(items.get(k), place) } else { digits.get(k) };
                let present = if share.is_full() { u32::MAX } else { intrinsics::ballot(share.has(k)) };
                let peers = warp::peers(u32::from(digit)) & present;
                // The highest of the peers takes positions for all: it knows their number from its own rank.
                let through = (peers & (u32::MAX >> (LANES - 1 - lane()))).count_ones();
                let (leader, mut first) = (31u32.wrapping_sub(peers.leading_zeros()), 0);
                if leader == lane() as u32 {
                    first = intrinsics::shared_add(Self::bin(digit), through);
                }
                let position = intrinsics::shuffle(first, leader).wrapping_add(through).wrapping_sub(1) as usize;
                if share.has(k) {
                    Self::RANKED.set(position, items.get(k));
                    if !K::STEADY {
                        Self::DIGITS.set(position, digit);
                    }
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

    /// Writes the ranked tile out. Adjacent threads write adjacent items of a digit.
    #[inline]
    unsafe fn drain(&self, output: &impl Write<Item = D::Item>, share: Share) {
        for k in share.slots() {
            let position = k * T::THREADS + thread::index();
            // SAFETY: with steady keys the indices are a permutation. Otherwise they are checked, and if two meet the
            // pass fails and its output is never read.
            unsafe {
                if share.covers(position as u32) {
                    let item = Self::RANKED.get(position);
                    let digit = if K::STEADY { self.digit(item, self.place) } else { Self::DIGITS.get(position) };
                    let index = Self::SHIFTS.get(digit as usize).wrapping_add(position as u64) as usize;
                    if K::STEADY || index < self.len {
                        output.put(index, item);
                    }
                }
            }
        }
    }

    #[inline]
    unsafe fn sort_tile(&self, tile: usize, share: Share, from_scratch: bool) {
        let states = self.states.at(self.portion.first_tile * RADIX);
        let chain = DigitLookBack::new(states, tile, from_scratch);
        // SAFETY: the whole block is here, and the buffer that the route names holds the items.
        unsafe {
            let items = if from_scratch { self.scratch.load(share) } else { self.data.load(share) };
            let digits = self.count(&items, share);
            let own_digit = Self::position(chain);
            self.rank(&items, &digits, share);
            if thread::index() < RADIX {
                self.locate(chain, tile, own_digit, from_scratch);
            }
            intrinsics::barrier();
            if from_scratch { self.drain(&self.data, share) } else { self.drain(&self.scratch, share) }
        }
    }
}

impl<D: Read + Write, K: KeyOf<D::Item>, T: Tuning> Kernel for Pass<D, K, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = if K::STEADY { resident::<T>(size_of::<D::Item>()) } else { 1 };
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
                    prefetch_ahead::<T, _>(&self.scratch, self.len, Self::TILE_LEN);
                } else {
                    prefetch_ahead::<T, _>(&self.data, self.len, Self::TILE_LEN);
                }
            }
            if thread::index() == 0 {
                Self::PLACE.set(0, self.place as u32);
            }
            let tile = claim_tile(self.portion.tickets.at(0), Self::TICKET);
            let start = (self.portion.first_tile + tile) * Self::TILE_LEN;
            let (share, left) = (Share::full(Self::SHAPE, start), self.len - start);
            if left >= Self::TILE_LEN {
                self.sort_tile(tile, share, from_scratch);
            } else {
                self.sort_tile(tile, share.cut(left), from_scratch);
            }
        }
    }
}
