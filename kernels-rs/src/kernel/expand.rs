//! Runs that are given by their lengths, as items.
//!
//! Only the start of each group of runs is stored. A warp takes one stretch of the output, and sums 32 lengths at a
//! time to find where their runs end.

use super::Tuning;
use super::segmented_transform::{Batch, rounds, stretch_of_warp};
use super::spans::segment_at;
use super::tuning::resident;
use crate::entry::Kernel;
use crate::range::{Chain, Constant, Memory, Offsets, Read, Write};
use crate::thread::{Flagged, LANES, intrinsics, lane};
use crate::{Plain, warp};
use core::mem::MaybeUninit;

/// Runs, in groups of equal number.
#[derive(Clone, Copy)]
pub struct GroupedRuns<R> {
    /// The number of runs: not 0.
    pub runs: usize,
    /// Their lengths. If those change, each run ends with its group at the latest, and the last one fills that.
    pub lengths: R,
    /// The runs in a group: a multiple of [`LANES`].
    pub group: usize,
    /// Where each group's items start, from 0 on.
    pub starts: Offsets<Chain<Constant<usize>, Memory<usize>>>,
}

/// For each rank in each run, writes `f` of the run's value and that rank to the next slot.
#[derive(Clone, Copy)]
pub struct Expand<R, V, W, F, T> {
    /// The runs.
    pub runs: GroupedRuns<R>,
    /// One for each run. That of an empty run is not read.
    pub values: V,
    /// It has a slot for each of their items.
    pub output: W,
    /// The function.
    pub f: F,
    /// The items for each warp.
    pub stretch: usize,
    /// The tuning.
    pub tuning: T,
}

// SAFETY: it uses no shared memory.
unsafe impl<R: Read<Item = usize>, V: Read, W: Write, F: Fn(V::Item, usize) -> W::Item + Plain, T: Tuning> Kernel
    for Expand<R, V, W, F, T>
{
    const THREADS: usize = T::THREADS;
    const RESIDENT_BLOCKS: usize = resident::<T>(W::FOOTPRINT.then(V::FOOTPRINT).largest);

    #[inline]
    unsafe fn run(&self) {
        let GroupedRuns { runs, lengths, group, starts } = self.runs;
        let (mut from, to) = stretch_of_warp::<T>(self.stretch, starts.len);
        // SAFETY: the whole warp takes each turn. A group's last batch reaches its end, which lies after `from`. Only a
        // run that has items in the batch is asked for its value.
        unsafe {
            while from < to {
                let number = segment_at::<false>(&starts, from);
                let (mut start, limit) = (starts.start(number), starts.start(number + 1));
                let (mut first, after) = (number * group, runs.min((number + 1) * group));
                while from < to.min(limit) {
                    let length = if first + lane() + 1 < after { lengths.get(first + lane()) } else { usize::MAX };
                    let through =
                        warp::scan(LANES, MaybeUninit::new(length), true, usize::saturating_add).assume_init();
                    let end = MaybeUninit::new(start.saturating_add(through).min(limit));
                    let passed = intrinsics::ballot(end.assume_init() <= from).count_ones() as usize;
                    let before = warp::shuffle(end, passed + LANES - 1).assume_init();
                    let rank = from - if passed > 0 { before } else { start };
                    let ends = end.assume_init().min(to).saturating_sub(from) as u32;
                    let count = intrinsics::shuffle(ends, LANES as u32 - 1);
                    start = warp::shuffle(end, LANES - 1).assume_init();
                    let batch = Batch { from, count, first, last: LANES.min(after - first) as u32 - 1, ends, rank };
                    let rounds = const { rounds::<T>(W::FOOTPRINT) };
                    let earlier = intrinsics::shuffle_up(ends, 1);
                    let value =
                        Flagged::lazy(ends > if lane() > 0 { earlier } else { 0 }, || self.values.get(first + lane()));
                    batch.write((rounds, value.value()), (&Constant(()), &self.output), |value, position, ()| {
                        (self.f)(value.assume_init(), position.rank)
                    });
                    (from, first) = (from + count as usize, first + LANES);
                }
            }
        }
    }
}
