//! One pass of onesweep radix sort: a stable partition by one digit, in one read and one write of the data.
//!
//! A tile counts its digits and posts the counts at once. It then ranks its items into shared memory, and only after
//! that looks back, by when the tiles before it have mostly posted theirs.
//!
//! Lanes with equal digits must take their positions in order. Finding them costs a vote for each bit. An atomic
//! addition costs far less, and GPUs serve its lanes in order, but none promises that. So it is used only where the
//! keys show afterwards whether the order was kept, and a tile that is out of order is mended.

use super::prefetch::prefetch_ahead;
use super::progress::SortStage;
use super::radix_routes::Route;
use super::radix_shortcut;
use super::shortened::Shorten;
use super::tuning::resident;
use super::{Parameters, Tuning};
use crate::block::{DigitBins, DigitLookBack, Shared, SharedLayout, claim_tile};
use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::order::{Digits, KeyOf, RADIX};
use crate::range::{Address, Columns, Read, StoredLen, Write};
use crate::thread::{self, Footprint, Items, Shape, Share, intrinsics};
use crate::warp;

/// The default tuning. Any tuning of a pass has at least `RADIX` threads.
///
/// Items of more than 4 bytes take the roomy one if they can: the items of a digit then make longer writes. Smaller
/// ones take it, with twice the threads, if there are millions and their keys are steady.
#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultTuning;

impl Tuning for DefaultTuning {
    type Roomy = Roomy;
    const PARAMETERS: Parameters = Portable::PARAMETERS;
}

tuning!(pub Portable { threads: 256, bytes_per_thread: 128, resident_blocks: 4, look_back_tiles: 4, shortcut_tiles: 512 });
tuning!(pub Roomy { threads: 256, bytes_per_thread: 256, resident_blocks: 2, look_back_tiles: 4, shortcut_tiles: 512 });

/// Atomic additions are slower than votes if more lanes than this have one digit, on average.
const MOST_ALIKE: usize = 4;
/// The positions that a thread asks for before it uses any.
const IN_FLIGHT: usize = 8;

/// A launch sorts one portion of the data: few enough items for the counts of the look-back.
#[derive(Clone, Copy)]
pub struct Portion {
    /// Its first tile.
    pub first_tile: usize,
    /// The number of its tiles.
    pub tiles: u32,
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
    /// Which digit of the key, from the least significant.
    pub digit_index: usize,
    /// The route of this pass.
    pub route: Address<Route>,
    /// For each digit, the index at which its items start.
    pub starts: Address<u64>,
    /// The part of the data to move.
    pub portion: Portion,
    /// This step.
    pub stage: SortStage,
    /// The tuning.
    pub tuning: T,
}

/// The shared memory of a pass.
struct PassShared<I, K> {
    ticket: Shared<u32>,
    /// The kernel's field again. A digit found from this copy is computed afresh, and not kept in a register meanwhile.
    digit_index: Shared<u32>,
    /// The same for the key, if it is steady.
    key: Shared<K>,
    /// The number of slots past the end of the data. It waits here to spare a register.
    padding: Shared<u32>,
    /// The position in the ranked tile at which the padding ends.
    padding_end: Shared<u32>,
    /// For each digit, what turns a position in the ranked tile into an index of the output.
    shifts: Shared<u64>,
    /// Their low halves, side by side.
    low_shifts: Shared<u32>,
    bins: DigitBins,
    ranked: Shared<I>,
    /// A key that might change is asked once in a pass, and its digit goes along with the item.
    digits: Shared<u8>,
    layout: SharedLayout,
}

impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Pass<D, S, K, T> {
    const SHAPE: Shape = {
        let staged = Footprint { stored: size_of::<D::Item>() + !K::STEADY as usize, ..D::FOOTPRINT };
        Shape::of_width(1, staged, T::BYTES_PER_THREAD, Shape::MOST_ITEMS)
    };
    /// Items in a tile.
    pub const TILE_LEN: usize = T::THREADS * Self::SHAPE.items();
    /// The most tiles in a portion.
    pub const PORTION_TILES: usize = DigitLookBack::MOST_ITEMS / Self::TILE_LEN;
    const SHARED: PassShared<D::Item, K> = {
        let mut layout = SharedLayout::empty();
        PassShared {
            ticket: layout.array(1),
            digit_index: layout.array(1),
            key: layout.array(K::STEADY as usize),
            padding: layout.array(1),
            padding_end: layout.array(1),
            shifts: layout.array(RADIX),
            low_shifts: layout.array(RADIX),
            bins: DigitBins::new(&mut layout, T::WARPS),
            ranked: layout.array(Self::TILE_LEN),
            digits: layout.array(if K::STEADY { 0 } else { Self::TILE_LEN }),
            layout,
        }
    };

    /// Whether lanes may take their positions by atomic additions. Longer keys are bound by memory either way.
    pub const IS_CHECKED: bool = K::TIES_ARE_IDENTICAL && K::Key::DIGITS <= size_of::<u32>();

    /// Whether a block goes on to further tiles. A pass is then a little slower, but a skipped one costs nearly
    /// nothing, and the shortcut skips most.
    const IS_PERSISTENT: bool = radix_shortcut::suits::<D::Item, K>();

    /// The size of the grid.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        let (tiles, resident) = (self.portion.tiles as usize, multiprocessors * Self::RESIDENT_BLOCKS);
        if Self::IS_PERSISTENT { tiles.min(resident.max(2)) } else { tiles }
    }

    /// The same pass over another range of such items, which must make tiles of the same length.
    pub fn with_data<E: Read<Item = D::Item> + Write>(self, data: E) -> Pass<E, S, K, T> {
        assert_eq!(Pass::<E, S, K, T>::TILE_LEN, Self::TILE_LEN, "the passes of a sort share their tiles");
        let Self { len, scratch, key, digit_index, route, starts, portion, stage, tuning, .. } = self;
        Pass { len, data, scratch, key, digit_index, route, starts, portion, stage, tuning }
    }

    #[inline]
    fn digit(&self, item: D::Item, digit_index: usize) -> u8 {
        Digits::digit(self.key.key_of(item), digit_index)
    }

    /// Whether two adjacent items of a ranked tile are out of order, by the digits that have been sorted so far.
    #[inline]
    fn falls(&self, a: D::Item, b: D::Item) -> bool {
        let unsorted = u32::BITS - 8 * (self.digit_index as u32 + 1);
        let sorted_digits = |item| (Digits::leading(self.key.key_of(item)) as u32).wrapping_shl(unsorted);
        sorted_digits(a) > sorted_digits(b)
    }

    /// Whether this warp's digits are varied enough for atomic additions, which take turns at one address.
    ///
    /// # Safety
    /// The whole warp calls it, after [`count`](Self::count), with one of the digits that this lane has counted.
    #[inline]
    unsafe fn are_varied(digit: u8) -> bool {
        // SAFETY: the barrier follows the warp's additions to its bins.
        unsafe {
            intrinsics::warp_barrier();
            intrinsics::ballot(Self::SHARED.bins.bin(digit).read() as usize > MOST_ALIKE * Self::SHAPE.items()) == 0
        }
    }

    /// As [`rank`](Self::rank), but lanes with equal digits may get their positions in any order.
    ///
    /// # Safety
    /// As for `rank`, and the key is steady.
    #[inline]
    unsafe fn rank_by_atomics(&self, items: &Items<D::Item>, share: Share) {
        // SAFETY: the digits are those that were counted, so positions are distinct.
        unsafe {
            for first in share.slots().step_by(IN_FLIGHT) {
                // The barrier keeps the assembler from finding all digits at once, which would spill.
                intrinsics::warp_barrier();
                let (key, digit_index) = (Self::SHARED.key.get(0), Self::SHARED.digit_index.get(0) as usize);
                let (mut positions, some) = (Items::new(), 0..IN_FLIGHT.min(share.shape.items() - first));
                for k in some.clone() {
                    let bin = Self::SHARED.bins.bin(Digits::digit(key.key_of(items.get(first + k)), digit_index));
                    positions.set(k, intrinsics::shared_add(bin, 1));
                }
                some.for_each(|k| Self::SHARED.ranked.set(positions.get(k) as usize, items.get(first + k)));
            }
        }
    }

    /// Puts the ranked tile in order by exchanges of neighbours. It ends with a barrier.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after the last use of the tile, which is full.
    #[inline]
    unsafe fn mend(&self) {
        let (ranked, mut parity, mut calm) = (Self::SHARED.ranked, 0, 0);
        while calm < 2 {
            let (mut position, mut has_moved) = (2 * thread::index() + parity, false);
            // SAFETY: the pairs of a sweep are apart, and a barrier ends it.
            unsafe {
                while position + 1 < intrinsics::opaque(Self::TILE_LEN as u32) as usize {
                    let (a, b) = (ranked.get(position), ranked.get(position + 1));
                    if self.falls(a, b) {
                        ranked.set(position, b);
                        ranked.set(position + 1, a);
                        has_moved = true;
                    }
                    position += 2 * T::THREADS;
                }
                (parity, calm) = (1 - parity, if intrinsics::barrier_any(has_moved) { 0 } else { calm + 1 });
            }
        }
    }

    /// This thread's items. In the last tile, slots past the end repeat the last item.
    ///
    /// # Safety
    /// The whole block calls it. `input` holds the items, and the tile ends `padding` slots past the length.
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
    ///
    /// # Safety
    /// The whole warp calls it, with what [`load`](Self::load) gave.
    #[inline]
    unsafe fn count(&self, items: &Items<D::Item>, share: Share, padding: u32) -> Items<u8> {
        let mut digits = Items::new();
        // SAFETY: a warp's bins are its own, and are cleared before any lane adds to them.
        unsafe {
            Self::SHARED.bins.clear();
            for k in share.slots() {
                let asked = K::STEADY || share.position(k) + padding < Self::TILE_LEN as u32;
                digits.set(k, if asked { self.digit(items.get(k), self.digit_index) } else { u8::MAX });
                intrinsics::shared_add(Self::SHARED.bins.bin(digits.get(k)), 1);
            }
        }
        digits
    }

    /// Puts each item at its position, in order of digit and then of index.
    ///
    /// # Safety
    /// The whole block calls it, after [`DigitBins::position`], with the items and digits that were counted.
    #[inline]
    unsafe fn rank(&self, items: &Items<D::Item>, digits: &Items<u8>, share: Share) {
        // SAFETY: the whole warp is here. The digits are those that were counted, so positions are distinct.
        unsafe {
            let digit_index = Self::SHARED.digit_index.get(0) as usize;
            let key = if K::STEADY { Self::SHARED.key.get(0) } else { self.key };
            for k in share.slots() {
                let digit =
                    if K::STEADY { Digits::digit(key.key_of(items.get(k)), digit_index) } else { digits.get(k) };
                let end = Self::SHARED.bins.take(digit, warp::peers(u32::from(digit)));
                Self::SHARED.ranked.set((end as usize).wrapping_sub(1), items.get(k));
                if !K::STEADY {
                    Self::SHARED.digits.set((end as usize).wrapping_sub(1), digit);
                }
                if k + 1 == share.shape.items() && thread::index() + 1 == T::THREADS {
                    Self::SHARED.padding_end.set(0, end);
                }
            }
        }
    }

    /// Finds where the tile's items of this thread's digit go. The last tile checks that the digits were as counted.
    ///
    /// # Safety
    /// Each of the first `RADIX` threads calls it, with what [`DigitBins::position`] gave.
    #[inline]
    unsafe fn locate(&self, look_back: DigitLookBack, tile: usize, (first, count): (u32, u32), from_scratch: bool) {
        let digit = thread::index();
        // SAFETY: each table has a slot for each digit, and this thread has one of them.
        unsafe {
            let start = self.portion.starts.at(digit).read()
                + u64::from(look_back.prefix(count, T::PARAMETERS.look_back_tiles));
            Self::SHARED.shifts.set(digit, start.wrapping_sub(u64::from(first)));
            Self::SHARED.low_shifts.set(digit, (start as u32).wrapping_sub(first));
            let end = start + u64::from(count);
            if (self.portion.first_tile + tile + 1) * Self::TILE_LEN >= self.len {
                if !K::STEADY && digit + 1 < RADIX && end != self.starts.at(digit + 1).read() {
                    self.stage.fail(KernelFault::UnsteadyKey, from_scratch);
                }
            } else if tile as u32 + 1 == self.portion.tiles {
                self.portion.next_starts.at(digit).write(end);
            }
        }
    }

    /// Writes the item at a position of the ranked tile to the output. If `NARROW`, every index fits 32 bits.
    ///
    /// # Safety
    /// As for [`drain`](Self::drain), and no other call has this position, which is not padding.
    #[inline]
    unsafe fn send<const NARROW: bool>(&self, output: &impl Write<Item = D::Item>, position: usize) {
        // SAFETY: with steady keys the indices are a permutation. Otherwise they are checked, and if two meet the pass
        // fails and its output is never read.
        unsafe {
            let item = Self::SHARED.ranked.get(position);
            let digit = if K::STEADY { self.digit(item, self.digit_index) } else { Self::SHARED.digits.get(position) };
            let mut index = Self::SHARED.low_shifts.get(digit as usize).wrapping_add(position as u32) as usize;
            if !NARROW {
                index = Self::SHARED.shifts.get(digit as usize).wrapping_add(position as u64) as usize;
            }
            if K::STEADY || index < self.len {
                output.put(index, item);
            }
        }
    }

    /// Writes the ranked tile out. Adjacent threads write adjacent items of a digit.
    ///
    /// # Safety
    /// The whole block calls it. A barrier has passed since the tile was ranked and located, and `output` is the buffer
    /// that was not read.
    #[inline]
    unsafe fn drain(&self, output: &impl Write<Item = D::Item>, padding: u32) {
        // SAFETY: the padding came last in the tile, so it is the last of its digit, and is left out.
        unsafe {
            if padding == 0 && self.len <= u32::MAX as usize {
                let mut has_fallen = false;
                for position in (0..Self::SHAPE.items()).map(|k| k * T::THREADS + thread::index()) {
                    if Self::IS_CHECKED {
                        let ranked = Self::SHARED.ranked;
                        has_fallen |= self.falls(ranked.get(position.saturating_sub(1)), ranked.get(position));
                    }
                    self.send::<true>(output, position);
                }
                if !Self::IS_CHECKED || !intrinsics::barrier_any(has_fallen) {
                    return;
                }
                self.mend();
            }
            let skipped = if padding > 0 { Self::SHARED.padding_end.get(0) - padding } else { 0 };
            let mut position = thread::index() as u32;
            while position < intrinsics::opaque(Self::TILE_LEN as u32) {
                if position.wrapping_sub(skipped) >= padding {
                    self.send::<false>(output, position as usize);
                }
                position += T::THREADS as u32;
            }
        }
    }

    /// Moves the items of a tile of the portion.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after its last use of shared memory, with the tile of its latest ticket. The
    /// buffer that is named holds the items.
    #[inline]
    unsafe fn move_tile(&self, tile: usize, from_scratch: bool) {
        // SAFETY: all threads take the same branches, and the steps come in the order that each asks for.
        unsafe {
            if from_scratch {
                prefetch_ahead::<T, _>(&self.scratch, self.len, self.portion.first_tile + tile, Self::TILE_LEN);
            } else {
                prefetch_ahead::<T, _>(&self.data, self.len, self.portion.first_tile + tile, Self::TILE_LEN);
            }
            let share = Share::full(Self::SHAPE, (self.portion.first_tile + tile) * Self::TILE_LEN);
            let padding = Self::TILE_LEN.saturating_sub(self.len - share.start) as u32;
            let look_back = DigitLookBack::new(self.portion.states.at(0), tile, from_scratch);
            if thread::index() == 0 {
                Self::SHARED.digit_index.set(0, self.digit_index as u32);
                Self::SHARED.padding.set(0, padding);
                if K::STEADY {
                    Self::SHARED.key.set(0, self.key);
                }
            }
            let items = if from_scratch {
                self.load(&self.scratch, share, padding)
            } else {
                self.load(&self.data, share, padding)
            };
            let digits = self.count(&items, share, padding);
            let is_full = padding == 0 && self.len <= u32::MAX as usize;
            let by_atomics = u32::from(Self::IS_CHECKED && Self::are_varied(digits.get(0)) & is_full);
            let own_digit = Self::SHARED.bins.position(|count| look_back.post(count));
            if Self::IS_CHECKED && intrinsics::opaque(by_atomics) != 0 {
                self.rank_by_atomics(&items, share);
            } else {
                self.rank(&items, &digits, share);
            }
            if thread::index() < RADIX {
                self.locate(look_back, tile, own_digit, from_scratch);
            }
            intrinsics::barrier();
            let padding = Self::SHARED.padding.get(0);
            if from_scratch { self.drain(&self.data, padding) } else { self.drain(&self.scratch, padding) }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Kernel for Pass<D, S, K, T> {
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = match size_of::<D::Item>() {
        ..=4 if K::STEADY => T::PARAMETERS.resident_blocks,
        size => thread::min(2, resident::<T>(size)),
    };
    const SHARED_BYTES: usize = Self::SHARED.layout.bytes;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: all threads take the same branches, and the buffer that the route names holds the items. A block that
        // takes several tiles is not alone, so its claims have a barrier.
        unsafe {
            let route = self.route.at(0).read();
            if route == Route::Skip || (!K::STEADY && self.stage.is_cancelled()) {
                return;
            }
            loop {
                let tile = claim_tile(self.portion.tickets.at(0), Self::SHARED.ticket);
                if Self::IS_PERSISTENT && tile as u32 >= self.portion.tiles {
                    return;
                }
                self.move_tile(tile, intrinsics::opaque(route as u32) == Route::FromScratch as u32);
                if !Self::IS_PERSISTENT || intrinsics::blocks() >= self.portion.tiles {
                    return;
                }
            }
        }
    }
}

// SAFETY: no more blocks go on than the portion still has tiles, and those take the tickets.
unsafe impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Shorten<StoredLen>
    for Pass<D, S, K, T>
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        let left = self.len.div_ceil(Self::TILE_LEN).saturating_sub(self.portion.first_tile);
        self.portion.tiles = left.min(self.portion.tiles as usize) as u32;
        intrinsics::block() < self.portion.tiles
    }
}
