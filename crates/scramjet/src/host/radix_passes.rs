//! The loops of radix sort.

use super::part::{Mirrored, Shuttle, Side, with_sides};
use core::ops::Range;
use scramjet_kernels::order::{Digits, KeyOf, RADIX};
use scramjet_kernels::range::{Read, Write};

/// How many keys [`Passes::differing`] reads between two looks at what it has found.
const GLANCE: usize = 32;

/// A number for each value of a digit.
pub(super) type Bins = [usize; RADIX];

/// For each loop, the indices named are live, the caller's alone, and hold items on `side`, or else in the data.
pub(super) trait Passes: Shuttle {
    /// How many of the lowest `digits` digits it takes to cover all in which a key differs from the one at `model`.
    unsafe fn differing(&self, side: Side, indices: Range<usize>, model: usize, digits: usize) -> usize;

    /// Adds up how often each value of a digit occurs.
    unsafe fn count(&self, side: Side, indices: Range<usize>, place: usize, counts: &mut Bins);

    /// Moves the items to the other side, each to its bin. The bins are as large as `count` found them to be.
    ///
    /// Every slot of the bins gets one item, also if keys have changed. Gives `false` if it saw that.
    unsafe fn scatter(&self, side: Side, indices: Range<usize>, place: usize, starts: &Bins, counts: &Bins) -> bool;

    /// Sorts a few items where they are.
    unsafe fn insertion_sort(&self, indices: Range<usize>);

    /// The first index whose key precedes the one before it. There is at least one index.
    unsafe fn first_descent(&self, indices: Range<usize>) -> Option<usize>;

    /// Whether two keys have the same digits at `places`.
    unsafe fn agree(&self, a: usize, b: usize, places: Range<usize>) -> bool;
}

impl<D: Read + Write, K: KeyOf<D::Item>> Passes for Mirrored<D, K> {
    unsafe fn differing(&self, side: Side, indices: Range<usize>, model: usize, digits: usize) -> usize {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, _| unsafe { differing(from, self.order, indices, model, digits) })
    }

    unsafe fn count(&self, side: Side, indices: Range<usize>, place: usize, counts: &mut Bins) {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, _| unsafe { count(from, self.order, indices, place, counts) })
    }

    unsafe fn scatter(&self, side: Side, indices: Range<usize>, place: usize, starts: &Bins, counts: &Bins) -> bool {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, to| unsafe { scatter(from, to, self.order, indices, place, starts, counts) })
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

    unsafe fn agree(&self, a: usize, b: usize, mut places: Range<usize>) -> bool {
        // SAFETY: the caller's promise.
        let (a, b) = unsafe { (self.order.key_of(self.data.get(a)), self.order.key_of(self.data.get(b))) };
        places.all(|place| Digits::digit(a, place) == Digits::digit(b, place))
    }
}

/// All keys agree in the leading digits in which the least and the greatest do.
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
    let differ = |a: K::Key, b: K::Key, place| Digits::digit(a, place) != Digits::digit(b, place);
    let mut start = indices.start;
    while start < indices.end && !differ(least, greatest, digits - 1) {
        let end = indices.end.min(start + GLANCE);
        for key in (start..end).map(key) {
            least = if Digits::precedes(key, least) { key } else { least };
            greatest = if Digits::precedes(greatest, key) { key } else { greatest };
        }
        start = end;
    }
    (0..digits).rfind(|&place| differ(least, greatest, place)).map_or(0, |place| place + 1)
}

unsafe fn count<R: Read, K: KeyOf<R::Item>>(from: R, order: K, indices: Range<usize>, place: usize, counts: &mut Bins) {
    for i in indices {
        // SAFETY: the caller's promise.
        counts[usize::from(Digits::digit(order.key_of(unsafe { from.get(i) }), place))] += 1;
    }
}

unsafe fn scatter<R: Read, W: Write<Item = R::Item>, K: KeyOf<R::Item>>(
    from: R,
    to: W,
    order: K,
    indices: Range<usize>,
    place: usize,
    starts: &Bins,
    counts: &Bins,
) -> bool {
    let (mut next, mut steady, mut spare) = (*starts, true, 0);
    for i in indices {
        // SAFETY: the caller's promise.
        let item = unsafe { from.get(i) };
        let mut bin = usize::from(Digits::digit(order.key_of(item), place));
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
        // SAFETY: the bin has room: that was checked, or the key is the one that was counted.
        unsafe { to.put(next[bin], item) };
        next[bin] += 1;
    }
    steady
}
