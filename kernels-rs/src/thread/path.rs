//! Where to split two sorted sequences so that the parts can be merged, or paired off, on their own.
//!
//! Whatever the comparator answers, each search ends and stays inside the sequences.

use core::hint::select_unpredictable;
use core::ops::{Add, Shr, Sub};

/// A position: 32 bits inside a tile, 64 in a whole range.
pub trait Offset: Copy + Ord + Add<Output = Self> + Sub<Output = Self> + Shr<u32, Output = Self> {
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
}

impl Offset for u32 {
    const ZERO: Self = 0;
    const ONE: Self = 1;
}

impl Offset for usize {
    const ZERO: Self = 0;
    const ONE: Self = 1;
}

/// The first position in `low..high` at which `holds` fails, or `high`.
#[inline]
pub fn bisect<I: Offset>(mut low: I, mut high: I, holds: impl Fn(I) -> bool) -> I {
    while low < high {
        let middle = low + ((high - low) >> 1);
        let passes = holds(middle);
        (low, high) = (select_unpredictable(passes, middle + I::ONE, low), select_unpredictable(passes, high, middle));
    }
    low
}

/// As [`bisect`] from 0, in time that grows with the answer and not with `limit`.
#[inline]
pub fn gallop<I: Offset>(limit: I, holds: impl Fn(I) -> bool) -> I {
    let (mut low, mut high, mut bounded) = (I::ZERO, limit, false);
    while low < high {
        let half = (high - low) >> 1;
        let probe = low + if bounded { half } else { half.min(low - low.min(I::ONE)) };
        if holds(probe) {
            low = probe + I::ONE;
        } else {
            (high, bounded) = (probe, true);
        }
    }
    low
}

/// Two sorted sequences. `left` and `right` are only called below the lengths.
#[derive(Clone, Copy)]
pub struct Path<I, L, R, F> {
    /// Item `i` of the sequence that comes first among equals.
    pub left: L,
    /// Its length.
    pub left_len: I,
    /// Item `i` of the other.
    pub right: R,
    /// Its length.
    pub right_len: I,
    /// The order.
    pub less: F,
}

impl<I: Offset, T: Copy, L: Fn(I) -> T, R: Fn(I) -> T, F: Fn(T, T) -> bool> Path<I, L, R, F> {
    /// The fewest and the most items that the left side can have among the first `diagonal`.
    #[inline]
    fn bounds(&self, diagonal: I) -> (I, I) {
        (diagonal - diagonal.min(self.right_len), diagonal.min(self.left_len))
    }

    /// Whether left item `i` is among the first `diagonal` of the merge.
    #[inline]
    fn is_before(&self, i: I, diagonal: I) -> bool {
        !(self.less)((self.right)(diagonal - I::ONE - i), (self.left)(i))
    }

    /// How many of the first `diagonal` items of the stable merge come from the left.
    #[inline]
    pub fn merge_split(&self, diagonal: I) -> I {
        let (low, high) = self.bounds(diagonal);
        bisect(low, high, |i| self.is_before(i, diagonal))
    }

    /// Moves a split of the merge along its run of equal items, until it parts no item from its partner.
    ///
    /// The n-th equal item on the left is the partner of the n-th on the right. The counts that come back, of left
    /// and right items before the split, add up to `diagonal`, or to one more if the split would have parted a pair.
    #[inline]
    pub fn balance(&self, diagonal: I, left: I) -> (I, I) {
        let (one, right) = (I::ONE, diagonal - left);
        if left == I::ZERO || right == self.right_len {
            return (left, right);
        }
        let next = (self.right)(right);
        let ties = |item| !(self.less)(item, next);
        if !ties((self.left)(left - one)) {
            return (left, right);
        }
        // Where keys are distinct, this one pair is the whole run.
        if !((left > one && ties((self.left)(left - one - one))) | (right > I::ZERO && ties((self.right)(right - one))))
        {
            return (left, right + one);
        }
        let left_run = gallop(left, |back| ties((self.left)(left - one - back)));
        let right_run = gallop(right, |back| ties((self.right)(right - one - back)));
        if right_run >= left_run {
            return (left, right);
        }
        // Each right item that moves before the split replaces a left one; an odd gap leaves half a pair to complete.
        let gap = left_run - right_run;
        let wanted = ((gap + one) >> 1).min(self.right_len - right);
        let moved = one + gallop(wanted - one, |ahead| !(self.less)(next, (self.right)(right + one + ahead)));
        (left - moved.min(gap >> 1), right + moved)
    }
}

impl<T: Copy, L: Fn(usize) -> T, R: Fn(usize) -> T, F: Fn(T, T) -> bool> Path<usize, L, R, F> {
    /// As [`merge_split`](Self::merge_split), but it first probes only multiples of `stride`.
    ///
    /// Searches of diagonals that are multiples of `stride` then share those probes, which stay in cache.
    #[inline]
    pub fn merge_split_by(&self, diagonal: usize, stride: usize) -> usize {
        let (low, high) = self.bounds(diagonal);
        let (first, end) = (low.div_ceil(stride), high.div_ceil(stride));
        let coarse = bisect(first, end, |k| self.is_before(k * stride, diagonal));
        let low = if coarse > first { (coarse - 1) * stride + 1 } else { low };
        let high = if coarse < end { coarse * stride } else { high };
        bisect(low, high, |i| self.is_before(i, diagonal))
    }
}
