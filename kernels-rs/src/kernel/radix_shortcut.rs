//! A shortcut for long keys whose leading digits tell nearly all items apart.
//!
//! Only those digits get passes. The few items that share them then lie together, and one more step orders each such
//! run. If it meets a long run that is out of order, its output is dropped, and every digit gets its pass after all.

use super::progress::SortStage;
use super::radix_routes::Route;
use crate::block::{Shared, SharedLayout, Sorter};
use crate::entry::Kernel;
use crate::order::{Digits, KeyOf, RADIX, hash};
use crate::range::{Address, Read, Write};
use crate::thread::{self, Items, LANES, Shape, Share, intrinsics, lane};
use crate::{Plain, warp};
use core::mem::MaybeUninit;

/// The shortcut leaves out at least so many digits, or it would not pay.
pub const FEWEST_LEFT_OUT: usize = 3;
/// It sorts at least so many, which leaves room for a position beside the others.
const FEWEST_SORTED: usize = 2;
/// The most items of a run that can be ordered, and the most that the likeliest run should have on average.
const LONGEST_RUN: usize = 64;
const MEAN_RUN: f32 = 20.0;
/// The items of a run that one turn of a loop compares.
const UNROLLED: usize = 4;

/// Whether the shortcut is open to such items and keys.
pub const fn suits<I, K: KeyOf<I>>() -> bool {
    K::STEADY && matches!(K::Key::DIGITS, 6..=16) && size_of::<I>() <= 32
}

/// How the shortcut stands. It starts as zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shortcut {
    /// The least significant digit that it sorts by, or 0 if it is not taken.
    lowest: u32,
    /// Whether its passes leave the items in scratch.
    in_scratch: u32,
    has_failed: u32,
}

/// The digits of an item's key from `lowest` on.
#[inline]
fn prefix<I, K: KeyOf<I>>(key: K, item: I, lowest: u32) -> u128 {
    let digits = Digits::leading(key.key_of(item));
    if K::Key::DIGITS <= size_of::<u64>() {
        (digits as u64).wrapping_shr(8 * lowest).into()
    } else {
        digits.wrapping_shr(8 * lowest)
    }
}

/// Decides on the shortcut. It is one block, which follows the choice of routes.
#[derive(Clone, Copy)]
pub struct ChooseShortcut<R, K> {
    /// The number of items: more than a run can have.
    pub len: usize,
    /// The items.
    pub input: R,
    /// Their keys.
    pub key: K,
    /// For each digit of the key, where the items with each of its values start.
    pub starts: Address<u64>,
    /// The route of each digit. If the shortcut is taken, these start from where its passes leave the items.
    pub routes: Address<Route>,
    /// The same for the shortcut's passes. They start as [`Route::Skip`].
    pub early_routes: Address<Route>,
    /// It gets the decision.
    pub shortcut: Address<Shortcut>,
    /// The sort's progress.
    pub stage: SortStage,
}

impl<R: Read, K: KeyOf<R::Item>> ChooseShortcut<R, K> {
    const DIGITS: usize = K::Key::DIGITS;
    /// The hashes of a sample, and for each digit the share of its commonest value.
    const SHARED: (Sorter<u32>, Shared<f32>, Shared<u32>) = {
        let sorter = Sorter::new(Self::THREADS, 68);
        let mut layout = sorter.layout;
        (sorter, layout.array(Self::DIGITS), layout.array(1))
    };

    /// The highest digit from which on keys would rarely agree if their digits were independent, and how likely that is.
    /// The digit is 0 if the shortcut would not pay.
    ///
    /// # Safety
    /// The whole block calls it, once. It includes a barrier.
    #[inline]
    unsafe fn lowest(&self) -> (u32, f32) {
        let (_, shares, _) = Self::SHARED;
        // SAFETY: each digit has a warp, and the barrier parts the writes of the shares from their reads.
        unsafe {
            if thread::warp() < Self::DIGITS {
                let start = |value: usize| {
                    if value < RADIX { self.starts.at(thread::warp() * RADIX + value).read() } else { self.len as u64 }
                };
                let most = (0..RADIX / LANES)
                    .map(|k| start(k * LANES + lane() + 1) - start(k * LANES + lane()))
                    .fold(0, u64::max);
                let most = warp::reduce(MaybeUninit::new(most), LANES, u64::max).assume_init();
                if lane() == 0 {
                    shares.set(thread::warp(), most as f32 / self.len as f32);
                }
            }
            intrinsics::barrier();
            let (mut lowest, mut chance) = (Self::DIGITS, 1.0);
            while lowest > 0 && (lowest + FEWEST_SORTED > Self::DIGITS || chance * self.len as f32 > MEAN_RUN) {
                lowest -= 1;
                chance *= shares.get(lowest);
            }
            let left_out = (0..lowest).filter(|&digit| self.routes.at(digit).read() != Route::Skip).count();
            (if left_out >= FEWEST_LEFT_OUT { lowest as u32 } else { 0 }, chance)
        }
    }

    /// Whether a sample shows that keys agree from the `lowest` digit on about as rarely as by this `chance`.
    ///
    /// # Safety
    /// The whole block calls it, once.
    #[inline]
    unsafe fn is_borne_out(&self, lowest: u32, chance: f32) -> bool {
        let (sorter, _, repeats) = Self::SHARED;
        let count = sorter.tile.capacity().min(self.len - LONGEST_RUN);
        let (stride, mut found) = ((self.len - LONGEST_RUN) / count, 0);
        // SAFETY: the sample and its neighbours lie below the length. Barriers part the uses of shared memory.
        unsafe {
            let hash_at = |i: usize| hash(prefix(self.key, self.input.get(i), lowest), 0);
            for k in (thread::index()..count).step_by(Self::THREADS) {
                let i = k * stride + hash(k, 0) as usize % stride;
                sorter.tile.slots.set(k, hash_at(i));
                // Keys that agree may lie together, where so sparse a sample meets only one of them.
                found += u32::from(hash_at(i) == hash_at(i + LONGEST_RUN));
            }
            if thread::index() == 0 {
                repeats.set(0, 0);
            }
            intrinsics::barrier();
            sorter.sort(count as u32, |a, b| a < b);
            intrinsics::barrier();
            for k in (thread::index() + 1..count).step_by(Self::THREADS) {
                found += u32::from(sorter.tile.slots.get(k - 1) == sorter.tile.slots.get(k));
            }
            intrinsics::shared_add(repeats.slot(0), found);
            intrinsics::barrier();
            let expected = count as f32 * count as f32 / 2.0 * chance;
            repeats.get(0) as f32 <= 3.0 * expected + 5.0
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<R: Read, K: KeyOf<R::Item>> Kernel for ChooseShortcut<R, K> {
    const THREADS: usize = 512;
    const SHARED_BYTES: usize = Self::SHARED.2.end();

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: all threads decide alike, and have read the routes by the last barrier.
        unsafe {
            let (lowest, chance) = self.lowest();
            if lowest == 0 || !self.is_borne_out(lowest, chance) || thread::index() > 0 {
                return;
            }
            let mut in_scratch = false;
            let mut route = |digit: usize| self.routes.at(digit).read().next(&mut in_scratch);
            (lowest as usize..Self::DIGITS).for_each(|digit| self.early_routes.at(digit).write(route(digit)));
            self.shortcut.at(0).write(Shortcut { lowest, in_scratch: in_scratch.into(), has_failed: 0 });
            for route in (0..Self::DIGITS).map(|digit| self.routes.at(digit)) {
                route.write(route.read().next(&mut in_scratch));
            }
            self.stage.end_in(in_scratch);
        }
    }
}

/// The digits that the shortcut's passes have left out, and below them a position: `u64` or `u128`.
trait Rest: Plain + Ord {
    /// The low bits of a number.
    fn of(number: u128) -> Self;
    /// Of a key's digits below the `lowest` that was sorted.
    fn new(digits: u128, lowest: u32, position: u32) -> Self;
    /// Whether it is the lesser, as a number. The top bit of a rest is clear, so that is the sign of their difference.
    fn one_if_before(self, other: Self) -> i32;
}

macro_rules! rests {
    ($($N:ty),*) => {$(
        impl Rest for $N {
            #[inline]
            fn of(number: u128) -> Self {
                number as Self
            }
            #[inline]
            fn new(digits: u128, lowest: u32, position: u32) -> Self {
                Self::of(digits).wrapping_shl(Self::BITS - 8 * lowest) >> 1 | Self::from(position)
            }
            #[inline]
            fn one_if_before(self, other: Self) -> i32 {
                (self.wrapping_sub(other) >> (Self::BITS - 1)) as i32
            }
        }
    )*};
}
rests!(u64, u128);

/// Moves the items to the other buffer, and orders each short run on the way. Any grid will do.
#[derive(Clone, Copy)]
pub struct OrderRuns<D, S, K> {
    /// The number of items.
    pub len: usize,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: S,
    /// The items' keys.
    pub key: K,
    /// As its passes have left it.
    pub shortcut: Address<Shortcut>,
}

impl<D: Read + Write, S: Read<Item = D::Item> + Write, K: KeyOf<D::Item>> OrderRuns<D, S, K> {
    const SHAPE: Shape = Shape { width: 1, rounds: 8 };
    /// A block reads so many items, and moves all but about a run's length at either end.
    const WINDOW: usize = Self::THREADS * Self::SHAPE.items();
    const MOVED: usize = Self::WINDOW - 2 * LONGEST_RUN - UNROLLED.next_multiple_of(16);

    /// A bit for each item of the window that starts a run, and the [`Rest`] of each.
    const fn shared<N>() -> (Shared<u32>, Shared<N>) {
        let mut layout = SharedLayout::empty();
        (layout.array(Self::WINDOW / LANES), layout.array(Self::WINDOW))
    }

    /// The size of the grid: small, since it often has nothing to do.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.len.div_ceil(Self::MOVED).min(multiprocessors * Self::RESIDENT_BLOCKS * 16)
    }

    /// How many items of its run lie before a position of the window, and how many from it on. If the run is long, so is
    /// their sum.
    ///
    /// # Safety
    /// The heads are filled in, and the position is that of an item that the block moves.
    #[inline]
    unsafe fn run_around(heads: Shared<u32>, position: u32) -> (u32, u32) {
        let (k, bit) = (position as usize / LANES, position % LANES as u32);
        // SAFETY: there are two words on either side of the position's own.
        let pair = |low: usize| unsafe { u64::from(heads.get(low + 1)) << u32::BITS | u64::from(heads.get(low)) };
        let behind = |k: usize| ((pair(k - 1) >> bit >> 1) as u32).leading_zeros();
        let ahead = |k: usize| ((pair(k) >> bit >> 1) as u32).trailing_zeros();
        match (behind(k), ahead(k)) {
            (near @ ..u32::BITS, next @ ..u32::BITS) => (near, next + 1),
            (near, next) => (near + near / u32::BITS * behind(k - 1), next + next / u32::BITS * ahead(k + 1) + 1),
        }
    }

    /// Fills in the heads and the rests of the window around the items from `start` on.
    ///
    /// # Safety
    /// The whole block calls it, a barrier after the last use of those. The input holds the items.
    #[inline]
    unsafe fn stage<N: Rest>(&self, input: &impl Read<Item = D::Item>, start: usize, lowest: u32) {
        let ((heads, rests), mut items) = (const { Self::shared::<N>() }, Items::new());
        let share = Share::full(Self::SHAPE, start.wrapping_sub(LONGEST_RUN));
        // The positions that have items. The others repeat the nearest of those, and each is a run.
        let (first, last) =
            (LONGEST_RUN.saturating_sub(start) as u32, (self.len - 1 - start + LONGEST_RUN).min(Self::WINDOW) as u32);
        let nearest = |position: u32| share.start.wrapping_add(position.min(last).max(first) as usize);
        let prefix = |item| MaybeUninit::new(N::of(prefix(self.key, item, lowest)));
        // SAFETY: only indices below the length are read, and the whole warp takes each round.
        unsafe {
            share.slots().for_each(|k| items.set(k, input.get(nearest(share.position(k)))));
            let mut carried = prefix(input.get(nearest(share.position(0).saturating_sub(1))));
            for k in share.slots() {
                // Each lane hands its prefix to the next, and the last lane hands lane 0 that of the round before.
                let (own, position) = (prefix(items.get(k)), share.position(k));
                let before = match k {
                    0 => carried,
                    _ => warp::shuffle(if lane() == LANES - 1 { carried } else { own }, lane() + LANES - 1),
                };
                let is_outside = position.wrapping_sub(first + 1) >= last - first;
                let starts = intrinsics::ballot(is_outside | (before.assume_init() != own.assume_init()));
                if lane() == 0 {
                    heads.set(position as usize / LANES, starts);
                }
                rests.set(position as usize, N::new(Digits::leading(self.key.key_of(items.get(k))), lowest, position));
                carried = own;
            }
        }
    }

    /// How far the item at a position moves, unless it is out of order in a long run.
    ///
    /// # Safety
    /// A barrier has passed since the window was staged, and the block moves that item.
    #[inline]
    unsafe fn distance<N: Rest>(position: u32) -> Option<i32> {
        let (heads, rests) = const { Self::shared::<N>() };
        // SAFETY: a short run ends well inside the window.
        unsafe {
            let ((behind, ahead), own) = (Self::run_around(heads, position), rests.get(position as usize));
            if behind + ahead > LONGEST_RUN as u32 {
                return (behind == 0 || rests.get(position as usize - 1) < own).then_some(0);
            }
            let (mut next, end, mut rank) = (position - behind, position + ahead, 0);
            let before = |first: u32, j: usize| rests.get(first as usize + j).one_if_before(own);
            while next + UNROLLED as u32 <= intrinsics::opaque(end) {
                (rank, next) = (rank + (0..UNROLLED).map(|j| before(next, j)).sum::<i32>(), next + UNROLLED as u32);
            }
            rank += (0..UNROLLED - 1).map(|j| before(next, j) & i32::from(next + (j as u32) < end)).sum::<i32>();
            Some(rank - behind as i32)
        }
    }

    /// Moves this block's items. Gives `false` if a long run is out of order.
    ///
    /// # Safety
    /// The whole block calls it, once. The input holds the items, in the order of their digits from the `lowest` on.
    #[inline]
    unsafe fn order<N: Rest>(
        &self,
        input: &impl Read<Item = D::Item>,
        output: &impl Write<Item = D::Item>,
        lowest: u32,
    ) -> bool {
        let mut start = intrinsics::block() as usize * Self::MOVED;
        while start < self.len {
            let (count, mut at, mut has_failed) =
                (Self::MOVED.min(self.len - start) as u32, thread::index() as u32, false);
            // SAFETY: all threads take the same turns. The rests of a run differ, so its ranks are a permutation.
            unsafe {
                self.stage::<N>(input, start, lowest);
                intrinsics::barrier();
                while at < count {
                    let (item, distance) =
                        (input.get(start + at as usize), Self::distance::<N>(at + LONGEST_RUN as u32));
                    output.put(start.wrapping_add_signed((at as i32 + distance.unwrap_or(0)) as isize), item);
                    (at, has_failed) = (at + Self::THREADS as u32, has_failed | distance.is_none());
                }
                if intrinsics::barrier_any(has_failed) {
                    return false;
                }
            }
            start += intrinsics::blocks() as usize * Self::MOVED;
        }
        true
    }

    /// # Safety
    /// As for [`Kernel::run`].
    #[inline]
    unsafe fn order_all<N: Rest>(&self) {
        // SAFETY: only the word of the failure changes meanwhile, and only atomically.
        unsafe {
            let shortcut = self.shortcut.at(0);
            let is_done = match ((*shortcut).lowest, (*shortcut).in_scratch) {
                (0, _) => true,
                (lowest, 0) => self.order::<N>(&self.data, &self.scratch, lowest),
                (lowest, _) => self.order::<N>(&self.scratch, &self.data, lowest),
            };
            if !is_done {
                intrinsics::store_u32(&raw mut (*shortcut).has_failed, 1);
            }
        }
    }
}

// SAFETY: `SHARED_BYTES` is the size of all that it keeps in shared memory.
unsafe impl<D: Read + Write, S: Read<Item = D::Item> + Write, K: KeyOf<D::Item>> Kernel for OrderRuns<D, S, K> {
    const THREADS: usize = 256;
    const RESIDENT_BLOCKS: usize = if size_of::<D::Item>() <= 8 { 4 } else { 2 };
    const SHARED_BYTES: usize =
        if K::Key::DIGITS <= size_of::<u64>() { Self::shared::<u64>().1.end() } else { Self::shared::<u128>().1.end() };

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: the caller's promise.
        unsafe {
            if const { K::Key::DIGITS <= size_of::<u64>() } {
                self.order_all::<u64>()
            } else {
                self.order_all::<u128>()
            }
        }
    }
}

/// If the shortcut has led to the end, skips all later passes. It is one warp.
#[derive(Clone, Copy)]
pub struct EndShortcut {
    /// The number of digits: no more than a warp has lanes.
    pub digits: usize,
    /// The route of each.
    pub routes: Address<Route>,
    /// As [`OrderRuns`] has left it.
    pub shortcut: Address<Shortcut>,
    /// The sort's progress.
    pub stage: SortStage,
}

// SAFETY: it uses no shared memory.
unsafe impl Kernel for EndShortcut {
    const THREADS: usize = LANES;

    #[inline]
    unsafe fn run(&self) {
        // SAFETY: each route has one lane.
        unsafe {
            if let Shortcut { lowest: 1.., in_scratch, has_failed: 0 } = self.shortcut.at(0).read()
                && lane() < self.digits
            {
                self.routes.at(lane()).write(Route::Skip);
                self.stage.end_in(in_scratch == 0);
            }
        }
    }
}
