//! Checks of whole results that run on the device, since a download would take longer than the benchmark.
//!
//! They rest on for-each, reduce and scan. The cases of `stream` check reduce against the host, and the others by it.

use crate::bench::{Array, Bench, Slice, Word};
use anyhow::{Result, ensure};
use scramjet::prelude::*;
use scramjet::{Dynamic, Plain};
use scramjet_bench::input::{bits, splitmix64};

impl Bench<'_> {
    /// The terms are stored first, so that all checks share one reduction, which is slower to compile than a copy.
    fn sum(&self, terms: impl Source<Dynamic, Item = u64>) -> scramjet::Result<u64> {
        reduce(self.on, &collect(self.on, terms)?, 0, u64::wrapping_add)
    }

    /// Checks that `right(i)` for every `i` below `len`.
    pub fn check_each(&self, what: &str, len: usize, right: impl Fn(usize) -> bool + Plain) -> Result<()> {
        let count = self.sum(tabulated(len, move |i| u64::from(right(i))))?;
        ensure!(count == len as u64, "{what} is right in only {count} of {len} places");
        Ok(())
    }

    /// Checks that a result of `count` items has those of the `len` that are `kept`, in order. `same(i, at)` compares
    /// item `i` of the input with item `at` of the result.
    pub fn check_selection(
        &self,
        len: usize,
        count: usize,
        kept: impl Fn(usize) -> bool + Plain,
        same: impl Fn(usize, usize) -> bool + Plain,
    ) -> Result<()> {
        let ranks = self.running_sum(collect(self.on, tabulated(len, move |i| i32::from(kept(i))))?)?;
        let expected = to_vec(self.on, ranks.slice(len - 1..))?[0] as usize;
        ensure!(count == expected, "the count is {count}, not {expected}");
        let ranks = ranks.view();
        self.check_each("the selection", len, move |i| !kept(i) || same(i, ranks[i] as usize - 1))
    }

    /// Checks that `sorted` never falls, and that its items have the same sum of hashes as `input`.
    pub fn check_sorted(
        &self,
        input: impl Source<Dynamic, Item = u64>,
        sorted: impl Fn(usize) -> u64 + Plain,
    ) -> Result<()> {
        let len = input.try_len()?;
        self.check_each("the order", len - 1, move |i| sorted(i) <= sorted(i + 1))?;
        let changes = input.enumerate().map(move |(i, item)| splitmix64(item).wrapping_sub(splitmix64(sorted(i))));
        ensure!(self.sum(changes)? == 0, "the items are not those of the input");
        Ok(())
    }

    /// Checks that `out` never falls, and has each key as often as `times` says for how often two sides of one length
    /// do.
    #[cfg(feature = "breadth")]
    pub fn check_multiset(
        &self,
        (left, right): (Slice<u32>, Slice<u32>),
        out: Slice<u32>,
        times: impl Fn(usize, usize) -> usize + Plain,
    ) -> Result<()> {
        let count = |side: Slice<u32>, key: u32| rank(side, |x| x <= key) - rank(side, |x| x < key);
        let is_right = move |key| count(out, key) == times(count(left, key), count(right, key));
        self.check_each("a key of the sides", left.len(), move |i| is_right(left[i]) && is_right(right[i]))?;
        self.check_each("a key of the result", out.len(), move |i| {
            is_right(out[i]) && out[i.saturating_sub(1)] <= out[i]
        })
    }

    /// Checks a stable sort of the keys in `input`, whose values were the words of `seed`.
    pub fn check_sorted_pairs<T: Word>(
        &self,
        input: Array<T>,
        seed: u64,
        keys: Slice<T>,
        values: Slice<T>,
    ) -> Result<()> {
        // Keys with indices that rise strictly, and that are where the indices say, can only be the right order.
        let len = input.len();
        let mut origins = collect(self.on, tabulated(len, |i| T::from_low_bits(i as u64)))?;
        sort_by_key(self.on, &mut collect(self.on, &input)?, &mut origins)?;
        let (input, origins) = (input.view(), origins.view());
        self.check_each("the order of the pairs", len, move |i| {
            let origin = origins[i].to_bits() as usize;
            let rises = i == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && origins[i - 1] < origins[i]);
            rises && keys[i] == input[origin] && values[i] == T::from_low_bits(bits(seed, origin))
        })
    }
}

/// How many of the leading items of `sorted` are `before`.
pub fn rank<T: Plain>(sorted: Slice<T>, before: impl Fn(T) -> bool) -> usize {
    let (mut low, mut high) = (0, sorted.len());
    while low < high {
        let middle = low + (high - low) / 2;
        if before(sorted[middle]) { low = middle + 1 } else { high = middle }
    }
    low
}
