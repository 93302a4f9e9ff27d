//! Grouping: a launch in which each block folds a part in shared memory.
//!
//! For more keys than a block has room for, the pairs are first put in buckets, and a part is one bucket or less.

use super::*;
use crate::Ordered;
use crate::primitive::{CopyAndGroup, ForEach, Group, Scan};
use core::marker::PhantomData;
use core::num::NonZero;
use scramjet_kernels::aggregate::Aggregate;
use scramjet_kernels::kernel::bucket::{self, Bucket};
use scramjet_kernels::kernel::group::{self, ForBuckets, Grouping};
use scramjet_kernels::order::BUCKETS;
use scramjet_kernels::range::{
    Bucketed, Columns, Counting, Discard, Flagged, Kept, Map, MapWrite, NoPayload, Segment, Zip,
};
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

    unsafe fn record<O: Write<Item = Grouping>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        let blocks = (self.len / SHORTEST_PART).clamp(1, steps.device.multiprocessors * T::PARAMETERS.resident_blocks);
        let parts = Map(Counting(0), even_part(self.len, self.len.div_ceil(blocks).next_multiple_of(LANES)));
        let most = BUCKETS * group::capacity::<K, V, A, ForBuckets>();
        let may_bucket = fits_buckets::<K, V>()
            && (LEAST_SHORTENING * most..=u32::MAX as usize).contains(&self.len)
            && ForBuckets::PARAMETERS.table_bytes <= steps.device.shared_bytes;
        // SAFETY: the caller's promise.
        unsafe { self.fold_parts(steps, (parts, blocks), if may_bucket { most } else { 0 }, to, tuning) }
    }
}

const fn fits_buckets<K, V>() -> bool {
    size_of::<K>() + size_of::<V>() <= LARGEST_STAGED
}

impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, A: Aggregate<V>> Group<R, K, V, A> {
    /// # Safety
    /// As for [`OnGpu::record`]. The first `blocks` parts are live, and cover the length in order.
    unsafe fn fold_parts<T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        (parts, blocks): (impl Read<Item = (usize, usize)>, usize),
        most_for_buckets: usize,
        result: impl Write<Item = Grouping>,
        tuning: T,
    ) {
        let Self { input, aggregate, keys, values, room, .. } = self;
        let (groups, look_back) = (Zip((keys, values)), steps.look_back(blocks, false));
        let kernel =
            group::Group { input, parts, aggregate, groups, room, most_for_buckets, look_back, result, tuning };
        // SAFETY: the caller's promise, and the look-back is made for this grid.
        unsafe { steps.launch(kernel, blocks) }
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
    type Tuning = ForBuckets;

    unsafe fn record<O: Write<Item = Grouping>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        let Self { group: Group { len, input, aggregate, keys, values, room }, copy } = self;
        // SAFETY: the caller's promise, and the scratch of `in_buckets` is live to the end of the job.
        unsafe {
            if const { fits_buckets::<K, V>() } {
                assert!((1..=u32::MAX as usize).contains(&len), "buckets are not asked for at this length");
                let (bucketed, tiles) = in_buckets::<_, _, _, _, A>(steps, len, input, copy);
                // A bucket of the usual length is one part. A key that is far more common than others makes several.
                let longest = NonZero::<u32>::MIN.saturating_add(((len + len / 4) / BUCKETS) as u32);
                let (cuts, ends) =
                    (Cuts { segments: bucketed.segments, tiles, longest }, Memory(steps.uninit(BUCKETS)));
                let (input, output, op) = (Map(Counting(0), cuts.count()), NoPayload(ends), u32::wrapping_add);
                steps.include(Scan::<_, _, _, _, false> { len: BUCKETS, input, output, init: None, op });
                let group = Group { len, input: Kept(bucketed), aggregate, keys, values, room };
                let parts = (Map(Counting(0), cuts.part(ends)), BUCKETS + (len as u32 / longest) as usize);
                if const { A::WORDS > 0 && size_of::<V>() <= size_of::<u64>() } {
                    group.fold_parts(steps, parts, 0, to, group::ForBucketSums)
                } else {
                    group.fold_parts(steps, parts, 0, to, tuning)
                }
            } else {
                unreachable!("buckets are not asked for with such large pairs")
            }
        }
    }
}

/// Copies the pairs. Gives them bucket after bucket, and the number of tiles.
///
/// # Safety
/// The conditions of a `CopyAndGroup` hold, and the length is not 0 and fits 32 bits.
unsafe fn in_buckets<R: Read<Item = (K, V)>, W: Columns<Item = (K, V)>, K: Ordered, V: Plain, A: Aggregate<V>>(
    steps: &mut Recorder<impl Target>,
    len: usize,
    input: R,
    output: W,
) -> (Bucketed<W>, usize) {
    let tiles = len.div_ceil(Bucket::<R, W, A, bucket::DefaultTuning>::TILE_LEN);
    let (count, step) = (BUCKETS * tiles, Bucketed::<W>::STEP);
    let (segments, directory) = (Memory(steps.uninit(count)), Memory(steps.uninit(len.div_ceil(step) + 1)));
    let (aggregate, tuning) = (PhantomData::<A>, bucket::DefaultTuning);
    let bucketed = Bucketed { stored: output, segments, last: count as u32 - 1, directory };
    // SAFETY: the caller's promise. The scratch is sized for this grid, and each step reads what the last one wrote.
    unsafe {
        steps.launch(Bucket { len, input, output, segments, aggregate, tuning }, tiles);
        let (lengths, ends) = (Map(segments, length_and_place), MapWrite::new(segments, end_and_shift));
        let op = u32::wrapping_add;
        steps.include(Scan::<_, _, _, _, false> { len: count, input: lengths, output: ends, init: None, op });
        let entering = Map(Counting(0), enter_segment::<W>(segments, bucketed.last, directory));
        steps.include(ForEach { len: count, input: entering, output: Discard(PhantomData) });
    }
    (bucketed, tiles)
}

#[inline]
fn length_and_place(segment: Segment) -> (u32, u32) {
    (segment.end, segment.shift)
}

#[inline]
fn end_and_shift((end, place): (u32, u32)) -> Segment {
    Segment { end, shift: place.wrapping_sub(end) }
}

/// Writes a segment's number to its entries in the directory of a [`Bucketed`].
///
/// # Safety
/// The closure is only called with segments, once for each, while they and the directory are live.
unsafe fn enter_segment<W>(segments: Memory<Segment>, last: u32, directory: Memory<u32>) -> impl Fn(u32) + Plain {
    // SAFETY: the caller's promise, and each item lies in one segment.
    move |segment| unsafe {
        let entry_after = |segment: u32| (segments.get(segment as usize).end as usize).div_ceil(Bucketed::<W>::STEP);
        let end = entry_after(segment) + usize::from(segment == last);
        (segment.checked_sub(1).map_or(0, entry_after)..end).for_each(|entry| directory.put(entry, segment));
    }
}

#[inline]
fn even_part(len: usize, longest: usize) -> impl Fn(usize) -> (usize, usize) + Plain {
    move |block| (block.saturating_mul(longest).min(len), (block + 1).saturating_mul(longest).min(len))
}

/// Buckets that are cut into parts of at most `longest` items. Each has `tiles` segments.
#[derive(Clone, Copy)]
struct Cuts {
    segments: Memory<Segment>,
    tiles: usize,
    longest: NonZero<u32>,
}

impl Cuts {
    /// # Safety
    /// The segments are live, and there is such a bucket.
    #[inline]
    unsafe fn bounds(self, bucket: u32) -> (u32, u32) {
        // SAFETY: the caller's promise.
        let end_of = |bucket: u32| unsafe { self.segments.get((bucket as usize + 1) * self.tiles - 1) }.end;
        (bucket.checked_sub(1).map_or(0, end_of), end_of(bucket))
    }

    /// The number of a bucket's parts.
    ///
    /// # Safety
    /// The closure is only called with buckets, while the segments are live.
    #[inline]
    unsafe fn count(self) -> impl Fn(u32) -> (u32, ()) + Plain {
        move |bucket| {
            // SAFETY: the caller's promise.
            let (start, end) = unsafe { self.bounds(bucket) };
            ((end - start).checked_sub(1).map_or(0, |last| last / self.longest + 1), ())
        }
    }

    /// The part with a number, given how many the buckets up to each have. Those that are left over are empty. They
    /// come last, since a block that waits for those before it keeps another from starting.
    ///
    /// # Safety
    /// The closure is only called while the segments and the counts are live.
    #[inline]
    unsafe fn part(self, ends: Memory<u32>) -> impl Fn(u32) -> (usize, usize) + Plain {
        // SAFETY: the caller's promise, and the search gives a bucket.
        move |part| unsafe {
            let bucket = advanced(0, BUCKETS as u32 - 1, |bucket| ends.get(bucket as usize) <= part);
            let rank = part - bucket.checked_sub(1).map_or(0, |before| ends.get(before as usize));
            let (start, end) = self.bounds(bucket);
            let (from, to) = even_part((end - start) as usize, self.longest.get() as usize)(rank as usize);
            (start as usize + from, start as usize + to)
        }
    }
}
