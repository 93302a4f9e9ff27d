//! One pass of onesweep radix sort: a stable partition by one digit, in one read and one write of the data.
//!
//! A tile counts its digits and posts the counts at once. It then ranks its items into shared memory, and only after
//! that looks back, by when the tiles before it have mostly posted theirs.

use super::prefetch::prefetch_ahead;
use super::progress::SortStage;
use super::radix_routes::Route;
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
/// Items of more than 4 bytes take the roomy one if they can: the items of a digit then make longer writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultTuning;

impl Tuning for DefaultTuning {
    type Roomy = Roomy;
    const PARAMETERS: Parameters = Portable::PARAMETERS;
}

tuning!(pub Portable { threads: 256, bytes_per_thread: 128, resident_blocks: 4, look_back_tiles: 4 });
tuning!(pub Roomy { threads: 256, bytes_per_thread: 256, resident_blocks: 2, look_back_tiles: 4 });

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
    /// Items in a tile. The grid has a block for each tile of the portion.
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
            } else if tile + 1 == intrinsics::blocks() as usize {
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
    /// A barrier has passed since the tile was ranked and located, and `output` is the buffer that was not read.
    #[inline]
    unsafe fn drain(&self, output: &impl Write<Item = D::Item>, padding: u32) {
        // SAFETY: the padding came last in the tile, so it is the last of its digit, and is left out.
        unsafe {
            if padding == 0 && self.len <= u32::MAX as usize {
                (0..Self::SHAPE.items()).for_each(|k| self.send::<true>(output, k * T::THREADS + thread::index()));
                return;
            }
            let (skipped, mut position) = (Self::SHARED.padding_end.get(0) - padding, thread::index() as u32);
            while position < intrinsics::opaque(Self::TILE_LEN as u32) {
                if position.wrapping_sub(skipped) >= padding {
                    self.send::<false>(output, position as usize);
                }
                position += T::THREADS as u32;
            }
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
        // SAFETY: all threads take the same branches, the buffer that the route names holds the items, and the steps
        // come in the order that each asks for.
        unsafe {
            let route = self.route.at(0).read();
            if route == Route::Skip || (!K::STEADY && self.stage.is_cancelled()) {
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
            let tile = claim_tile(self.portion.tickets.at(0), Self::SHARED.ticket);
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
            let own_digit = Self::SHARED.bins.position(|count| look_back.post(count));
            self.rank(&items, &digits, share);
            if thread::index() < RADIX {
                self.locate(look_back, tile, own_digit, from_scratch);
            }
            intrinsics::barrier();
            let padding = Self::SHARED.padding.get(0);
            if from_scratch { self.drain(&self.data, padding) } else { self.drain(&self.scratch, padding) }
        }
    }
}

// SAFETY: as many blocks go on as the portion still has tiles, and those take the tickets.
unsafe impl<D: Read + Write, S: Columns<Item = D::Item>, K: KeyOf<D::Item>, T: Tuning> Shorten<StoredLen>
    for Pass<D, S, K, T>
{
    #[inline]
    unsafe fn shorten(&mut self, len: StoredLen) -> bool {
        // SAFETY: the caller's promise.
        self.len = unsafe { len.within(self.len) };
        (self.portion.first_tile + intrinsics::block() as usize) * Self::TILE_LEN < self.len
    }
}
