//! Radix sort: by the most significant digit until a subarray fits in cache, then from a less significant one upwards.
//!
//! In cache only as many digits are sorted as it takes to tell nearly all items apart. The few runs that tie in those
//! and are out of order are then sorted on their own, so a long key costs little more than a short one.

use super::parts::costly::{Made, costly_grain, make_if_costly};
use super::parts::double_buffer::{DoubleBuffer, Side, Subarray};
use super::parts::parallel_for::parallel_until;
use super::parts::prefetch::ColdColumn;
use super::parts::radix_passes::{Bins, Passes, SEVERAL, Slots};
use super::*;
use crate::primitive::{ForEach, MergeSort, RadixSort, SortedCopy};
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use scramjet_kernels::order::{Digits, KeyOf, RADIX};
use scramjet_kernels::range::Map;
use scramjet_kernels::thread::path::gallop;

/// Longer keys are compared instead: finding one digit takes as long as a comparison, and each may deepen the stack.
pub(super) const MOST_DIGITS: usize = 32;
/// Up to this many items are sorted by insertion.
const FEW: usize = 24;
/// A subarray of this size stays in a core's cache, with its mirror.
const CACHED_BYTES: usize = 640 << 10;
/// From this many items on, a subarray's other side is brought into cache before it is written.
const WORTH_WARMING: usize = 1024;
/// The least that a thread counts and scatters. Its bins are under 2% of that.
const STRIPE_BYTES: usize = 256 << 10;
const STRIPES_PER_THREAD: usize = 4;
/// Bits that are sorted beyond those that it takes to number the items. Each halves the number of ties.
const EXTRA_BITS: usize = 4;
/// The most items that may be expected to share the commonest values of all sorted digits.
const MOST_TYING: f32 = 4.0;

impl<D: Read + Write, K: KeyOf<D::Item>> ScratchBytes for RadixSort<D, K> {
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<D::Mirror>(len)
    }
}

// SAFETY: a subarray ends with all its items in the data.
unsafe impl<D: Read + Write, K: KeyOf<D::Item>> OnCpu for RadixSort<D, K> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, data, key } = self;
        if len < 2 || size_of::<D::Item>() == 0 {
            Ok(())
        } else if const { K::Key::DIGITS > MOST_DIGITS } {
            let less = move |a, b| Digits::precedes(key.key_of(a), key.key_of(b));
            // SAFETY: the conditions of the two jobs are the same.
            unsafe { MergeSort { len, data, less }.run(cores, scratch) }
        } else {
            let both = DoubleBuffer { data, mirror: scratch.columns(len)?, order: key };
            // SAFETY: both sides are live for the job's length.
            unsafe {
                if const { !K::STEADY && K::Key::DIGITS > 0 }
                    && costly_grain(cores, len, &|| K::Key::digit(key.key_of(data.get(0)), 0) > 0).is_some()
                    && let Made::All(keys) =
                        make_if_costly(cores, len, Map(data, move |item| key.key_of(item)), scratch)
                {
                    return sort_by_stored(keys, (data, both.mirror), len, scratch);
                }
                sort(&both, cores, 0..len)
            }
        }
    }
}

/// Sorts a few items whose keys have been made.
///
/// # Safety
/// All three ranges are live below `len`, which fits 32 bits.
unsafe fn sort_by_stored<D: Read + Write, K: Digits>(
    keys: Memory<K>,
    (data, mirror): (D, D::Mirror),
    len: usize,
    scratch: &mut CpuScratch,
) -> Result<()> {
    let order: Memory<u32> = scratch.columns(len)?;
    // SAFETY: the caller's promise, and the order is a permutation.
    unsafe {
        (0..len).for_each(|i| order.put(i, i as u32));
        let less = move |a: u32, b: u32| K::precedes(keys.get(a as usize), keys.get(b as usize));
        MergeSort { len, data: order, less }.run(Cores::One, scratch)?;
        (0..len).for_each(|i| mirror.put(i, data.get(order.get(i) as usize)));
        copy(mirror, 0..len, data, 0);
    }
    Ok(())
}

/// Sorts at least two items, whose keys have no more than [`MOST_DIGITS`].
///
/// # Safety
/// As for [`Subarray::new`].
pub(super) unsafe fn sort<D: Read + Write, K: KeyOf<D::Item>>(
    both: &DoubleBuffer<D, K>,
    cores: Cores,
    indices: Range<usize>,
) -> Result<()> {
    let (columns, count) = ColdColumn::all_of(both.mirror);
    let (mirror, item_bytes) = (&columns[..count], size_of::<D::Item>());
    let sorter = Sorter { passes: both, mirror, cores, item_bytes, unsteady: false.into() };
    // SAFETY: the caller's promise.
    sorter.sort_whole(unsafe { Subarray::new(both, indices) }, K::Key::DIGITS);
    if sorter.unsteady.into_inner() { Err(Error::UnsteadyKey {}) } else { Ok(()) }
}

// SAFETY: it fills the data, and then sorts it.
unsafe impl<R: Read<Item = D::Item>, D: Read + Write, K: KeyOf<D::Item>> OnCpu for SortedCopy<R, D, K> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            ForEach { len: self.sort.len, input: self.input, output: self.sort.data }.run(cores, scratch)?;
            self.sort.run(cores, scratch)
        }
    }
}

/// Sorts subarrays with the loops of `passes`.
struct Sorter<'a> {
    passes: &'a dyn Passes,
    mirror: &'a [ColdColumn],
    cores: Cores,
    item_bytes: usize,
    unsteady: AtomicBool,
}

/// One thread's share of a pass.
struct Stripe {
    indices: Range<usize>,
    differing: usize,
    counts: Bins,
    starts: Bins,
}

impl Stripe {
    fn new(indices: Range<usize>) -> Self {
        Self { indices, differing: 0, counts: [0; RADIX], starts: [0; RADIX] }
    }
}

impl Sorter<'_> {
    /// Sorts a subarray in the data, unless it is in order already, or in the opposite order with no ties.
    fn sort_whole(&self, whole: Subarray, digits: usize) {
        let (cores, Range { start, end }) = (self.cores.only_if(!self.is_cached(&whole)), whole.indices());
        // Where it is not, that is mostly found within a few items.
        let all_neighbours = |are_so: &(dyn Fn(Range<usize>) -> bool + Sync)| {
            let all = AtomicBool::new(true);
            parallel_until(cores, whole.len() - 1, 1, &|some| {
                if are_so(start + some.start..start + some.end + 1) {
                    return ControlFlow::Continue(());
                }
                all.store(false, Relaxed);
                ControlFlow::Break(())
            });
            all.into_inner()
        };
        // SAFETY: the data holds the subarray's items. The pieces of its front half are disjoint, and so are their
        // partners.
        unsafe {
            if all_neighbours(&|some| self.passes.falls(some)) {
                let reflect =
                    |some: Range<usize>| self.passes.reflect(start + some.start..start + some.end, start + end - 1);
                parallel_for(cores, whole.len() / 2, 2, &reflect);
            } else if !all_neighbours(&|some| self.passes.first_descent(some).is_none()) {
                self.sort(whole, digits);
            }
        }
    }

    /// Sorts a subarray whose keys agree in all but the lowest `digits` digits.
    fn sort(&self, mut part: Subarray, digits: usize) {
        if digits == 0 || part.len() < 2 {
            part.move_to(self.cores.only_if(!self.is_cached(&part)), Side::Data);
        } else if part.len() <= FEW {
            part.move_to(Cores::One, Side::Data);
            // SAFETY: the indices are the subarray's, and its items are in the data.
            unsafe { self.passes.insertion_sort(part.indices()) }
        } else if self.is_cached(&part) {
            self.sort_upwards(part, digits);
        } else {
            self.sort_downwards(part, digits);
        }
    }

    fn is_cached(&self, part: &Subarray) -> bool {
        part.len() <= CACHED_BYTES / self.item_bytes
    }

    /// Splits a subarray by the highest digit in which its keys differ, and sorts each bin.
    fn sort_downwards(&self, mut part: Subarray, digits: usize) {
        let (side, indices) = (part.side(), part.indices());
        let shortest = STRIPE_BYTES.div_ceil(self.item_bytes);
        let size = part.len().div_ceil(self.cores.threads() * STRIPES_PER_THREAD).max(shortest);
        // One thread keeps its tables on the stack, so that a plan allocates nothing.
        let (alone, mut one, mut many) = (self.cores == Cores::One, [Stripe::new(part.indices())], Vec::new());
        if !alone {
            many.extend((0..part.len().div_ceil(size)).map(|k| Stripe::new(piece(part.indices(), size, k))));
        }
        let stripes = if alone { &mut one[..] } else { &mut many };
        self.cores.each(stripes, |stripe| {
            // SAFETY: the indices are the subarray's, and are only read.
            stripe.differing = unsafe { self.passes.differing(side, stripe.indices.clone(), indices.start, digits) };
        });
        let Some(position) = stripes.iter().filter_map(|stripe| stripe.differing.checked_sub(1)).max() else {
            return self.sort(part, 0);
        };
        // SAFETY: the stripes cover the subarray in order, and each is counted once.
        unsafe {
            self.cores.each(stripes, |it| self.passes.count(side, it.indices.clone(), position, &mut it.counts));
            self.scatter(self.cores, &mut part, stripes, position);
        }
        let bins = (0..RADIX).map(|bin| part.split_front(stripes.iter().map(|stripe| stripe.counts[bin]).sum()));
        if alone {
            return bins.for_each(|bin| self.sort(bin, position));
        }
        let mut bins: Vec<_> = bins.map(Some).collect();
        drop(many);
        self.cores.each(&mut bins, |bin| bin.take().map_or((), |bin| self.sort(bin, position)));
    }

    /// Sorts a subarray by its top few digits, lowest first, and then each run that ties in them but is unsorted.
    fn sort_upwards(&self, mut part: Subarray, digits: usize) {
        // SAFETY: the indices are the subarray's.
        let digits = unsafe { self.passes.differing(part.side(), part.indices(), part.indices().start, digits) };
        let mut lowest = digits.saturating_sub((part.len().ilog2() as usize + EXTRA_BITS).div_ceil(8).min(SEVERAL));
        let mut counts = [[0; RADIX]; SEVERAL];
        // SAFETY: the indices are the subarray's. Its items have the same counts in any order.
        unsafe {
            if digits > 0 && part.len() > WORTH_WARMING {
                // A copy brings the other side into cache far sooner than the scattered writes would.
                self.passes.copy(part.side(), part.indices());
            }
            if digits - lowest == SEVERAL {
                let positions = core::array::from_fn(|k| lowest + k);
                self.passes.count_several(part.side(), part.indices(), positions, &mut counts);
            } else {
                for (position, counts) in (lowest..digits).zip(&mut counts) {
                    self.passes.count(part.side(), part.indices(), position, counts);
                }
            }
            // A digit such as a float's exponent tells few items apart, and one more then makes up for it.
            let share = |counts: &Bins| counts.iter().copied().fold(0, usize::max) as f32 / part.len() as f32;
            let tying = counts[..digits - lowest].iter().map(share).product::<f32>() * part.len() as f32;
            if lowest > 0 && digits - lowest < SEVERAL && tying > MOST_TYING {
                lowest -= 1;
                counts.rotate_right(1);
                self.passes.count(part.side(), part.indices(), lowest, &mut counts[0]);
            }
            for (position, &counts) in (lowest..digits).zip(&counts) {
                let whole = Stripe { counts, ..Stripe::new(part.indices()) };
                self.scatter(Cores::One, &mut part, &mut [whole], position);
            }
        }
        part.move_to(Cores::One, Side::Data);
        while lowest > 0 && part.len() > 1 {
            let Range { start, end } = part.indices();
            // SAFETY: the indices are the subarray's, and its items are in the data.
            let Some(at) = (unsafe { self.passes.first_descent(start..end) }) else { break };
            // SAFETY: as above.
            let ties = |i| unsafe { self.passes.agree(at, i, lowest..digits) };
            let (behind, ahead) =
                (gallop(at - start, |k| ties(at - 1 - k)), gallop(end - at - 1, |k| ties(at + 1 + k)));
            drop(part.split_front(at - behind - start));
            self.sort(part.split_front(behind + 1 + ahead), lowest);
        }
    }

    /// Orders a subarray by one digit, unless all of its keys agree in it.
    ///
    /// # Safety
    /// The stripes cover the subarray in order, and have the counts of that digit.
    unsafe fn scatter(&self, cores: Cores, part: &mut Subarray, stripes: &mut [Stripe], position: usize) {
        let side = part.side();
        let cold = if side == Side::Data && !self.is_cached(part) { self.mirror } else { &[] };
        let mut next = part.indices().start;
        for bin in 0..RADIX {
            let start = next;
            for stripe in stripes.iter_mut() {
                stripe.starts[bin] = next;
                next += stripe.counts[bin];
            }
            if next - start == part.len() {
                return;
            }
        }
        // SAFETY: the bins of all stripes are disjoint and cover the subarray, and each of their slots is filled.
        unsafe {
            cores.each(stripes, |it| {
                let slots = Slots { starts: &it.starts, counts: &it.counts, cold };
                if !self.passes.scatter(side, it.indices.clone(), position, slots) {
                    self.unsteady.store(true, Relaxed);
                }
            });
            part.flip();
        }
    }
}
