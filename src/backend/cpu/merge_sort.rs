//! Merge sort: halves are sorted on one side and merged to the other, by the merge path where they are long.

use super::merge::{either, merge};
use super::parts::costly::costly_grain;
use super::parts::double_buffer::{Copies, DoubleBuffer, Side, Subarray, with_sides};
use super::parts::merge_path::RunPair;
use super::*;
use crate::primitive::MergeSort;

/// Up to this many items are sorted from the bottom up, a level at a time.
const LEAF: usize = 512;
/// Up to this many are sorted by one thread.
const UNSHARED: usize = 4096;
/// From this many on, a merge first checks whether its runs are in order already.
const WORTH_CHECKING: usize = 32;

impl<D: Read + Write, F: Compare<D::Item>> ScratchBytes for MergeSort<D, F> {
    fn scratch_bytes(len: usize) -> usize {
        bytes_for::<D::Mirror>(len)
    }
}

// SAFETY: a subarray ends with all its items in the data.
unsafe impl<D: Read + Write, F: Compare<D::Item>> OnCpu for MergeSort<D, F> {
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<()> {
        let Self { len, data, less } = self;
        if len < 2 || size_of::<D::Item>() == 0 {
            return Ok(());
        }
        let both = DoubleBuffer { data, mirror: scratch.columns(len)?, order: less };
        // SAFETY: both sides are live for the job's length, and the data holds the items.
        unsafe {
            let grain = costly_grain(cores, len, &|| both.less(Side::Data, 1, 0));
            sort(&both, cores, grain, Subarray::new(&both, 0..len), Side::Data);
        }
        Ok(())
    }
}

/// The loops of the sort, without their types.
///
/// # Safety
/// For each method: the indices named are live, the caller's alone, and hold items on `side`.
#[expect(clippy::missing_safety_doc, reason = "one contract serves all methods")]
pub(super) trait Merges: Copies {
    unsafe fn less(&self, side: Side, a: usize, b: usize) -> bool;
    /// Merges two runs to the other side, from index `first` on.
    unsafe fn merge(&self, side: Side, runs: RunPair, first: usize);
    /// Merges each two neighbouring runs of `width` items to the other side.
    unsafe fn merge_level(&self, side: Side, indices: Range<usize>, width: usize);
}

/// Sorts a subarray with the loops of `merges`, and leaves it on the side `to`. A `grain` is that of costly
/// comparisons.
pub(super) fn sort<'a>(
    merges: &dyn Merges,
    cores: Cores,
    grain: Option<usize>,
    mut part: Subarray<'a>,
    to: Side,
) -> Subarray<'a> {
    let leaf = grain.map_or(LEAF, |grain| grain.next_power_of_two().min(LEAF));
    let cores = cores.only_if(part.len() > grain.unwrap_or(UNSHARED));
    if part.len() <= leaf {
        for level in 0..part.len().next_power_of_two().ilog2() {
            // SAFETY: the indices are the subarray's, and each of its items is written once.
            unsafe {
                merges.merge_level(part.side(), part.indices(), 1 << level);
                part.flip();
            }
        }
        part.move_to(cores, to);
        return part;
    }
    let (front, from) = (part.split_front(part.len().div_ceil(2 * leaf) * leaf), to.other());
    let (mut part, back) =
        cores.join(|cores| sort(merges, cores, grain, front, from), |cores| sort(merges, cores, grain, part, from));
    let runs = RunPair { left: part.indices(), right: back.indices() };
    part.absorb(back);
    // SAFETY: the pieces cover the subarray on both sides, and are disjoint.
    unsafe {
        let less = |a, b| merges.less(from, a, b);
        runs.in_pieces(cores, grain, part.indices().start, &less, &|runs, first| merges.merge(from, runs, first));
        part.flip();
    }
    part
}

impl<D: Read + Write, F: Compare<D::Item>> Merges for DoubleBuffer<D, F> {
    unsafe fn less(&self, side: Side, a: usize, b: usize) -> bool {
        // SAFETY: the caller's promise.
        let (a, b) = with_sides!(self, side, |from, _| unsafe { (from.get(a), from.get(b)) });
        (self.order)(a, b)
    }

    unsafe fn merge(&self, side: Side, runs: RunPair, first: usize) {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, to| unsafe { merge_runs(from, runs, self.order, to, first) })
    }

    unsafe fn merge_level(&self, side: Side, indices: Range<usize>, width: usize) {
        // SAFETY: the caller's promise.
        with_sides!(self, side, |from, to| unsafe { merge_level(from, indices, width, self.order, to) })
    }
}

/// # Safety
/// As for [`Merges`].
unsafe fn merge_level<R: Read, W: Write<Item = R::Item>>(
    from: R,
    indices: Range<usize>,
    width: usize,
    less: impl Fn(R::Item, R::Item) -> bool + Copy,
    to: W,
) {
    let Range { mut start, end } = indices;
    // SAFETY: all runs lie inside `indices`.
    unsafe {
        while width == 1 && end - start >= 2 {
            let (a, b) = (from.get(start), from.get(start + 1));
            let swap = less(b, a);
            to.put(start, either(swap, b, a));
            to.put(start + 1, either(swap, a, b));
            start += 2;
        }
        while start < end {
            let (middle, next) = (end.min(start + width), end.min(start + 2 * width));
            merge_runs(from, RunPair { left: start..middle, right: middle..next }, less, to, start);
            start = next;
        }
    }
}

/// Merges from both ends at once, so that two chains of loads and comparisons overlap. Each item is written once.
///
/// # Safety
/// As for [`Merges`].
#[inline]
unsafe fn merge_runs<R: Read, W: Write<Item = R::Item>>(
    from: R,
    runs: RunPair,
    less: impl Fn(R::Item, R::Item) -> bool + Copy,
    to: W,
    first: usize,
) {
    let RunPair { mut left, mut right } = runs.clone();
    let (mut front, mut back) = (first, first + runs.len());
    let mut steps = left.len().min(right.len());
    // SAFETY: neither end takes more steps than the shorter run has items, so both stay inside the runs.
    unsafe {
        if steps >= WORTH_CHECKING && !less(from.get(right.start), from.get(left.end - 1)) {
            copy(from, right, to, first + left.len());
            return copy(from, left, to, first);
        }
        while steps > 0 {
            for _ in 0..steps {
                let (a, b) = (from.get(left.start), from.get(right.start));
                let take_right = less(b, a);
                to.put(front, either(take_right, b, a));
                left.start += usize::from(!take_right);
                right.start += usize::from(take_right);
                front += 1;

                let (a, b) = (from.get(left.end - 1), from.get(right.end - 1));
                let take_left = less(b, a);
                back -= 1;
                to.put(back, either(take_left, a, b));
                left.end -= usize::from(take_left);
                right.end -= usize::from(!take_left);
            }
            if left.start > left.end || right.start > right.end {
                // Both ends took the same item, so `less` is no order. Start again from one end, which cannot do that.
                (RunPair { left, right }, front) = (runs, first);
                break;
            }
            steps = left.len().min(right.len());
        }
        merge((from, left), (from, right), less, to, front);
    }
}
