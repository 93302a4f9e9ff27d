//! Grouping: a launch in which each block folds a part in shared memory, and a selection that closes the gaps.
//!
//! For more keys than a block has room for, the pairs are first put in buckets, and a part is one bucket or less.

use super::*;
use crate::Ordered;
use crate::primitive::{CopyAndGroup, ForEach, Group, Scan, Select};
use core::num::NonZero;
use scramjet_kernels::aggregate::Aggregate;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::bucket::{self, Bucket};
use scramjet_kernels::kernel::{group, select};
use scramjet_kernels::order::BUCKETS;
use scramjet_kernels::range::{Bucketed, Columns, Constant, Counting, Flagged, Kept, Map, MapWrite, Segment, Zip};
use scramjet_kernels::thread::LANES;
use scramjet_kernels::thread::search::advanced;

/// A shorter part does not pay for its table.
const SHORTEST_PART: usize = 4096;
/// Buckets pay if the pairs are this many times what all their tables can hold. Fewer are sorted as quickly.
const LEAST_SHORTENING: usize = 4;

// SAFETY: the parts cover the length, in order.
unsafe impl<R, K, V, A> OnGpu for Group<R, K, V, A>
where
    R: Read<Item = Flagged<(K, V)>>,
    K: Ordered,
    V: Plain,
    A: Aggregate<V>,
{
    type Tuning = group::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let blocks = (self.len / SHORTEST_PART).clamp(1, steps.device.multiprocessors * T::PARAMETERS.resident_blocks);
        let parts = Map(Counting(0), even_part(self.len, self.len.div_ceil(blocks).next_multiple_of(LANES)));
        // SAFETY: the caller's promise.
        unsafe { self.fold_parts(steps, parts, blocks, result, tuning) }
    }
}

impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, A: Aggregate<V>> Group<R, K, V, A> {
    /// # Safety
    /// As for [`OnGpu::record`]. The first `blocks` parts are live, and cover the length in order.
    unsafe fn fold_parts<T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        parts: impl Read<Item = (usize, usize)>,
        blocks: usize,
        result: impl Write<Item = usize>,
        tuning: T,
    ) {
        let (Self { input, aggregate, keys, values, room, .. }, capacity) = (self, group::capacity::<K, V, A, T>());
        let groups = columns(blocks * capacity, |item, len| steps.scratch(item, len));
        let (counts, overflowed) = (Memory(steps.uninit(blocks)), steps.zeroed(1));
        let kernel = group::Group { input, parts, aggregate, groups, counts, overflowed, tuning };
        // SAFETY: the caller's promise, and the scratch is sized for this grid. The kernel fills each block's count, and
        // that many of its slots.
        unsafe {
            steps.launch(kernel, blocks);
            let (input, output) = (Map(Counting(0), filled(groups, counts, capacity)), Zip((keys, values)));
            let count = MapWrite::new(result, unless_set(Memory(overflowed)));
            Select { len: blocks * capacity, input, output, room, in_place: false }.record(
                steps,
                count,
                select::DefaultTuning,
            )
        }
    }
}

// SAFETY: a key has one bucket, whose segments are in the order of the input. The parts cover the buckets in order.
unsafe impl<R, W, K, V, A> OnGpu for CopyAndGroup<R, W, K, V, A>
where
    R: Read<Item = (K, V)>,
    W: Columns<Item = (K, V)>,
    K: Ordered,
    V: Plain,
    A: Aggregate<V>,
{
    type Tuning = group::ForBuckets;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let Self { group: Group { len, input, aggregate, keys, values, room }, copy, in_place } = self;
        let needed = T::PARAMETERS.table_bytes.max(Bucket::<R, W, bucket::DefaultTuning>::SHARED_BYTES);
        let lengths = LEAST_SHORTENING * BUCKETS * group::capacity::<K, V, A, T>()..=u32::MAX as usize;
        // SAFETY: the caller's promise, and the scratch of `in_buckets` is live to the end of the job.
        unsafe {
            if const { size_of::<K>() + size_of::<V>() <= LARGEST_STAGED }
                && lengths.contains(&len)
                && needed <= steps.device.shared_bytes
            {
                let (bucketed, tiles) = in_buckets(steps, len, input, copy);
                // A bucket of the usual length is one part. A key that is far more common than others makes several.
                let longest = NonZero::<u32>::MIN.saturating_add(((len + len / 4) / BUCKETS) as u32);
                let parts = Map(Counting(0), part_of_a_bucket(bucketed.segments, tiles, longest));
                let group = Group { len, input: Kept(bucketed), aggregate, keys, values, room };
                return group.fold_parts(steps, parts, BUCKETS + (len as u32 / longest) as usize, result, tuning);
            }
            if !in_place {
                steps.include(ForEach { len, input, output: copy });
            }
            steps.include(ForEach { len: 1, input: Constant(usize::MAX), output: result })
        }
    }
}

/// Copies the pairs. Gives them bucket after bucket, and the number of tiles.
///
/// # Safety
/// The conditions of a `CopyAndGroup` hold, and the length is not 0 and fits 32 bits.
unsafe fn in_buckets<R: Read<Item = (K, V)>, W: Columns<Item = (K, V)>, K: Ordered, V: Plain>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    input: R,
    output: W,
) -> (Bucketed<W>, usize) {
    let tiles = len.div_ceil(Bucket::<R, W, bucket::DefaultTuning>::TILE_LEN);
    let (count, entries) = (BUCKETS * tiles, len.div_ceil(Bucketed::<W>::STEP) + 1);
    let (segments, directory) = (Memory(steps.uninit(count)), Memory(steps.uninit(entries)));
    // SAFETY: the caller's promise. The scratch is sized for this grid, and each step reads what the last one wrote.
    unsafe {
        steps.launch(Bucket { len, input, output, segments, tuning: bucket::DefaultTuning }, tiles);
        let (lengths, ends) = (Map(segments, length_and_place), MapWrite::new(segments, end_and_shift));
        let op = u32::wrapping_add;
        steps.include(Scan::<_, _, _, _, false> { len: count, input: lengths, output: ends, init: None, op });
        let sampled = Map(Counting(0), segment_of_every(Bucketed::<W>::STEP, len, segments, count as u32));
        steps.include(ForEach { len: entries, input: sampled, output: directory });
    }
    (Bucketed { len, stored: output, segments, directory }, tiles)
}

#[inline]
fn length_and_place(segment: Segment) -> (u32, u32) {
    (segment.end, segment.shift)
}

#[inline]
fn end_and_shift((end, place): (u32, u32)) -> Segment {
    Segment { end, shift: place.wrapping_sub(end) }
}

/// For `k`, the segment of item `k * step`, or of the last item.
///
/// # Safety
/// The closure is only called while `count` segments are live, of which the last ends at `len`.
unsafe fn segment_of_every(
    step: usize,
    len: usize,
    segments: Memory<Segment>,
    count: u32,
) -> impl Fn(usize) -> u32 + Plain {
    move |k| {
        let i = (k * step).min(len - 1) as u32;
        // SAFETY: the caller's promise.
        advanced(0, count - 1, |segment| unsafe { segments.get(segment as usize) }.end <= i)
    }
}

#[inline]
fn even_part(len: usize, longest: usize) -> impl Fn(usize) -> (usize, usize) + Plain {
    move |block| (block.saturating_mul(longest).min(len), (block + 1).saturating_mul(longest).min(len))
}

/// The part of a block, if each bucket is cut into parts of at most `longest` items.
///
/// A bucket has one block, and one more for each multiple of `longest` that it reaches. That is enough, and some stay empty.
///
/// # Safety
/// The closure is only called while the segments are live, `tiles` for each bucket.
unsafe fn part_of_a_bucket(
    segments: Memory<Segment>,
    tiles: usize,
    longest: NonZero<u32>,
) -> impl Fn(u32) -> (usize, usize) + Plain {
    move |block| {
        // SAFETY: the caller's promise.
        let end_of = |segment| unsafe { segments.get(segment) }.end;
        let start = |bucket: u32| if bucket == 0 { 0 } else { end_of(bucket as usize * tiles - 1) };
        let first_block = |bucket| bucket + start(bucket) / longest;
        let bucket = advanced(0, BUCKETS as u32 - 1, |bucket| first_block(bucket + 1) <= block);
        let (first, end) = (start(bucket) as usize, start(bucket + 1) as usize);
        let (from, to) = even_part(end - first, longest.get() as usize)((block - first_block(bucket)) as usize);
        (first + from, first + to)
    }
}

/// The group in a slot, if its block has filled that slot.
///
/// # Safety
/// The closure is only called with slots, once the blocks have ended.
unsafe fn filled<G: Read>(groups: G, counts: Memory<u32>, capacity: usize) -> impl Fn(u32) -> Flagged<G::Item> + Plain {
    let capacity = capacity as u32;
    // SAFETY: the caller's promise.
    move |slot| unsafe {
        Flagged::lazy(slot % capacity < counts.get((slot / capacity) as usize), || groups.get(slot as usize))
    }
}

/// A count, or `usize::MAX` if the word is set.
///
/// # Safety
/// The closure is only called while the word is live, and nothing writes it.
unsafe fn unless_set(word: Memory<u32>) -> impl Fn(usize) -> usize + Plain {
    // SAFETY: the caller's promise.
    move |count| if unsafe { word.get(0) } == 0 { count } else { usize::MAX }
}
