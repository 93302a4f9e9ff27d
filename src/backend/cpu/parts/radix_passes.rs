//! The loops of radix sort.

use super::double_buffer::{Copies, DoubleBuffer, Side, with_sides};
use super::prefetch::ColdColumn;
use super::*;
use scramjet_kernels::order::{Digits, KeyOf, RADIX};

/// How many keys [`Passes::differing`] reads between two checks of whether it can stop.
const KEYS_PER_CHECK: usize = 32;
/// Items up to this size are loaded four at a time, ahead of the stores whose addresses depend on them.
const BATCHED_BYTES: usize = 16;

/// The most digits that are counted in one pass.
pub const SEVERAL: usize = 3;
type Several<T> = [T; SEVERAL];

/// A number for each value of a digit.
pub type Bins = [usize; RADIX];

/// Where a scatter writes.
pub struct Slots<'a> {
    pub starts: &'a Bins,
    pub counts: &'a Bins,
    /// The columns written, if they are not in cache.
    pub cold: &'a [ColdColumn],
}

/// The loops, without their types.
///
/// # Safety
/// For each method: the indices named are live, and hold items on `side`, or in the data if it takes no side. What it
/// writes is the caller's alone.
#[expect(clippy::missing_safety_doc, reason = "one contract serves all methods")]
pub trait Passes: Copies {
    /// One more than the highest position below `digits` in which a key differs from the one at `model`, or else 0.
    unsafe fn differing(&self, side: Side, indices: Range<usize>, model: usize, digits: usize) -> usize;

    /// Adds up how often each value of a digit occurs.
    unsafe fn count(&self, side: Side, indices: Range<usize>, position: usize, counts: &mut Bins);

    /// As [`count`](Self::count), for the digits `at` several positions.
    unsafe fn count_several(&self, side: Side, indices: Range<usize>, at: Several<usize>, counts: &mut Several<Bins>);

    /// Moves the items to the other side, each to its bin. The bins are as large as `count` found them to be.
    ///
    /// Every slot of the bins gets one item, also if keys have changed. Gives `false` if it saw that.
    unsafe fn scatter(&self, side: Side, indices: Range<usize>, position: usize, bins: Slots) -> bool;

    /// Sorts a few items where they are.
    unsafe fn insertion_sort(&self, indices: Range<usize>);

    /// The first index whose key precedes the one before it. There is at least one index.
    unsafe fn first_descent(&self, indices: Range<usize>) -> Option<usize>;

    /// Whether each key precedes the one before it. There is at least one index.
    unsafe fn falls(&self, indices: Range<usize>) -> bool;

    /// Exchanges each item with the one whose index adds up with its own to `sum`. It runs no user code.
    unsafe fn reflect(&self, indices: Range<usize>, sum: usize);

    /// Whether two keys have the same digits at `positions`.
    unsafe fn agree(&self, a: usize, b: usize, positions: Range<usize>) -> bool;
}

impl<D: Read + Write, K: KeyOf<D::Item>> Passes for DoubleBuffer<D, K> {
    unsafe fn differing(&self, side: Side, indices: Range<usize>, model: usize, digits: usize) -> usize {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, _| unsafe { differing(from, self.order, indices, model, digits) })
    }

    unsafe fn count(&self, side: Side, indices: Range<usize>, position: usize, counts: &mut Bins) {
        let counts = core::array::from_mut(counts);
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, _| unsafe { count(from, self.order, indices, [position], counts) })
    }

    unsafe fn count_several(&self, side: Side, indices: Range<usize>, at: Several<usize>, counts: &mut Several<Bins>) {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, _| unsafe { count(from, self.order, indices, at, counts) })
    }

    unsafe fn scatter(&self, side: Side, indices: Range<usize>, position: usize, bins: Slots) -> bool {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, to| unsafe { scatter(from, to, self.order, indices, position, bins) })
    }

    unsafe fn insertion_sort(&self, indices: Range<usize>) {
        let Self { data, order, .. } = *self;
        for i in indices.start + 1..indices.end {
            // SAFETY: all indices are the caller's. No user code runs while an item is out of the data.
            unsafe {
                let (item, mut at) = (data.get(i), i);
                let key = order.key_of(item);
                while at > indices.start && Digits::precedes(key, order.key_of(data.get(at - 1))) {
                    data.put(at, data.get(at - 1));
                    at -= 1;
                    data.put(at, item);
                }
            }
        }
    }

    unsafe fn first_descent(&self, indices: Range<usize>) -> Option<usize> {
        // SAFETY: the caller's promise.
        let key = |i| self.order.key_of(unsafe { self.data.get(i) });
        let mut last = key(indices.start);
        (indices.start + 1..indices.end).find(|&i| {
            let before = core::mem::replace(&mut last, key(i));
            Digits::precedes(last, before)
        })
    }

    unsafe fn falls(&self, indices: Range<usize>) -> bool {
        // SAFETY: the caller's promise.
        indices.map(|i| self.order.key_of(unsafe { self.data.get(i) })).is_sorted_by(|&a, &b| Digits::precedes(b, a))
    }

    unsafe fn reflect(&self, indices: Range<usize>, sum: usize) {
        let data = self.data;
        // SAFETY: the caller's promise.
        indices.for_each(|i| unsafe {
            let (low, high) = (data.get(i), data.get(sum - i));
            data.put(i, high);
            data.put(sum - i, low);
        });
    }

    unsafe fn agree(&self, a: usize, b: usize, mut positions: Range<usize>) -> bool {
        // SAFETY: the caller's promise.
        let (a, b) = unsafe { (self.order.key_of(self.data.get(a)), self.order.key_of(self.data.get(b))) };
        positions.all(|position| Digits::digit(a, position) == Digits::digit(b, position))
    }
}

/// All keys agree in the leading digits in which the least and the greatest do.
///
/// # Safety
/// As for [`Passes`].
unsafe fn differing<R: Read, K: KeyOf<R::Item>>(
    from: R,
    order: K,
    indices: Range<usize>,
    model: usize,
    digits: usize,
) -> usize {
    // SAFETY: the caller's promise.
    let key = |i| order.key_of(unsafe { from.get(i) });
    let mut least = key(model);
    let mut greatest = least;
    let differ = |a: K::Key, b: K::Key, position| Digits::digit(a, position) != Digits::digit(b, position);
    let mut start = indices.start;
    while start < indices.end && !differ(least, greatest, digits - 1) {
        let end = indices.end.min(start + KEYS_PER_CHECK);
        for key in (start..end).map(key) {
            least = if Digits::precedes(key, least) { key } else { least };
            greatest = if Digits::precedes(greatest, key) { key } else { greatest };
        }
        start = end;
    }
    (0..digits).rfind(|&position| differ(least, greatest, position)).map_or(0, |position| position + 1)
}

/// # Safety
/// As for [`Passes`].
unsafe fn count<R: Read, K: KeyOf<R::Item>, const N: usize>(
    from: R,
    order: K,
    indices: Range<usize>,
    positions: [usize; N],
    counts: &mut [Bins; N],
) {
    for i in indices {
        // SAFETY: the caller's promise.
        let key = order.key_of(unsafe { from.get(i) });
        for k in 0..N {
            counts[k][usize::from(Digits::digit(key, positions[k]))] += 1;
        }
    }
}

/// # Safety
/// As for [`Passes`].
unsafe fn scatter<R: Read, W: Write<Item = R::Item>, K: KeyOf<R::Item>>(
    from: R,
    to: W,
    order: K,
    indices: Range<usize>,
    position: usize,
    Slots { starts, counts, cold }: Slots,
) -> bool {
    let (mut next, mut steady, mut spare) = (*starts, true, 0);
    let mut send = |item, mut bin: usize| {
        if !K::STEADY {
            let is_full = |bin: usize| next[bin] - starts[bin] == counts[bin];
            if is_full(bin) {
                // There are as many slots as items, so some bin has room.
                while is_full(spare) {
                    spare += 1;
                }
                (bin, steady) = (spare, false);
            }
        }
        let at = next[bin];
        next[bin] = at + 1;
        cold.iter().for_each(|column| column.prefetch_after(at));
        // SAFETY: the bin has room: that was checked, or the key is the one that was counted.
        unsafe { to.put(at, item) };
    };
    let load = |i| {
        // SAFETY: the caller's promise.
        let item = unsafe { from.get(i) };
        (item, usize::from(Digits::digit(order.key_of(item), position)))
    };
    let mut start = indices.start;
    if const { size_of::<R::Item>() <= BATCHED_BYTES } {
        while indices.end - start >= 4 {
            for (item, bin) in [load(start), load(start + 1), load(start + 2), load(start + 3)] {
                send(item, bin);
            }
            start += 4;
        }
    }
    for (item, bin) in (start..indices.end).map(load) {
        send(item, bin);
    }
    steady
}
