//! Segmented transform, reduce and scan have kernels of their own. With a long segment, a segmented scan is a scan of all
//! items, which learn their segments on the way.

use super::remakeable::Remakeable;
use super::*;
use crate::base::portions::allowance;
use crate::primitive::{
    ChunkReduce, ForEach, Scan, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform,
};
use core::marker::PhantomData;
use core::ptr;
use scramjet_kernels::kernel::fold_chunks::{self, FoldChunks};
use scramjet_kernels::kernel::segmented_reduce::{self, FirstPart, FoldParts, FoldSegments, Parts};
use scramjet_kernels::kernel::segmented_scan::{self, ScanSegments, Term};
use scramjet_kernels::kernel::segmented_transform::{self, TransformSegments};
use scramjet_kernels::kernel::shortened::NewRanges;
use scramjet_kernels::kernel::{for_each, scan};
use scramjet_kernels::range::{Directory, Discard, Flagged, Map, MapWrite, Offsets, Zip};

const NOTHING: Discard<()> = Discard(PhantomData);
/// A chunk of up to this many items is folded by one thread.
const SHORT_CHUNK: usize = 16;
/// A lazy range may be far longer than its segments reach. The grid for this many items is no larger than for a few million.
const MOST_AT_ONCE: usize = u32::MAX as usize;

impl<J: Plain, L: Limit<M>, M: Fn() -> J + Plain> Remakeable<J, L, M> {
    /// For the offsets and the stride that `spacing` gives, the segment of each position `k * stride`, up to the first
    /// such position that is not below the length.
    ///
    /// # Safety
    /// The offsets are live. The new job's stride is at least `least_stride`, and its offsets cover no more.
    pub(super) unsafe fn sample<O: Read<Item: Integer>>(
        &self,
        steps: &mut Recorder<impl Target>,
        spacing: impl Fn(J) -> (Offsets<O>, usize) + Plain,
        least_stride: usize,
    ) -> Address<usize> {
        let most = spacing(self.0).0.len.div_ceil(least_stride) + 1;
        let output = Memory(steps.uninit(most));
        // SAFETY: the caller's promise, and the entries were just allocated.
        unsafe {
            let (input, _) = sampled(spacing(self.0));
            let parts = move |(input, len)| (len, (input, output));
            let limit = self.1.map(|remake| NewRanges(move || parts(sampled(spacing(remake())))));
            ForEach { len: most, input, output }.record_refitted(limit, steps, for_each::DefaultTuning);
        }
        output.0
    }
}

/// # Safety
/// As for [`Offsets::sampled`].
unsafe fn sampled<O: Read<Item: Integer>>((offsets, stride): (Offsets<O>, usize)) -> (impl Read<Item = usize>, usize) {
    // SAFETY: the caller's promise.
    unsafe { offsets.sampled(stride) }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W: Write, F] SegmentedTransform<O, R, W, F>
    where [F: Fn(SegmentPosition, R::Item) -> W::Item + Plain] {
        type Tuning = segmented_transform::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let (device, blocks) = (steps.device, self.most_blocks::<T>(steps.device.multiprocessors));
            // SAFETY: the job's conditions are the kernel's, and a new job has no more items.
            unsafe { Remakeable::new(self, limit).launch(steps, move |job| job.at_once(device, tuning), blocks) }
        }
    }
}

// SAFETY: the kernel has a warp for each stretch, and suits any segments.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write, F: Fn(SegmentPosition, R::Item) -> W::Item + Plain> OnGpuAtOnce
    for SegmentedTransform<O, R, W, F>
{
    const MOST_ITEMS: usize = MOST_AT_ONCE;
    type Kernel<T: Tuning> = TransformSegments<O, R, W, F, T>;

    #[inline]
    fn at_once<T: Tuning>(self, device: DeviceInfo, tuning: T) -> (Self::Kernel<T>, usize) {
        let Self { offsets, input, output, f } = self;
        let stretch = segmented_transform::stretch::<T>(offsets.len, device.multiprocessors);
        (TransformSegments { offsets, input, output, f, stretch, tuning }, offsets.len.div_ceil(stretch * T::WARPS))
    }

    fn most_blocks<T: Tuning>(self, multiprocessors: usize) -> usize {
        segmented_transform::most_blocks::<T>(self.offsets.len, multiprocessors)
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W, F] SegmentedReduce<O, R, W, F>
    where [W: Write<Item = R::Item>, F: Operator<R::Item>] {
        type Tuning = segmented_reduce::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let (job, multiprocessors) = (Remakeable::new(self, limit), steps.device.multiprocessors);
            let most = self.most_stretches::<T>(multiprocessors);
            // The padding beside a large item is not written, and compute-sanitizer would report its loads.
            let slots = if const { size_of::<R::Item>() > LARGEST_STAGED } {
                (steps.zeroed(most), steps.zeroed(most))
            } else {
                (steps.uninit(most), steps.uninit(most))
            };
            let fold = move |job: Self| job.fold(multiprocessors, slots, tuning);
            let finish = move |job| {
                let (FoldSegments { parts, output, op, .. }, _) = fold(job);
                (FoldParts { parts, output, op, tuning }, if parts.are_kept { parts.len.div_ceil(T::THREADS) } else { 0 })
            };
            // SAFETY: the job's conditions are the kernels', and there is scratch for the stretches of any new job.
            unsafe {
                job.launch(steps, fold, most.div_ceil(T::WARPS));
                job.launch(steps, finish, most.div_ceil(T::THREADS))
            }
        }
    }
}

/// The columns of some [`Parts`].
type PartSlots<T> = (Address<Flagged<FirstPart<T>>>, Address<Flagged<T>>);

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>> SegmentedReduce<O, R, W, F> {
    /// The units of work, and how many stretches they should make: as many as a device can use and scratch allows.
    #[inline]
    fn units<T: Tuning>(self, multiprocessors: usize, are_even: bool) -> (usize, usize) {
        let Offsets { len, segments, .. } = self.offsets;
        let affordable = allowance(len.saturating_mul(size_of::<R::Item>())) / Parts::<R::Item>::BYTES;
        (
            len.saturating_add(segments),
            FoldSegments::<O, R, W, F, T>::most_stretches(multiprocessors, are_even).min(affordable),
        )
    }

    /// A bound on the number of stretches that is no greater for fewer items.
    fn most_stretches<T: Tuning>(self, multiprocessors: usize) -> usize {
        let (units, wanted) = self.units::<T>(multiprocessors, false);
        let (shortest, longest) = (FoldSegments::<O, R, W, F, T>::SHORTEST, FoldSegments::<O, R, W, F, T>::LONGEST);
        wanted.max(units.div_ceil(longest)).min(units.div_ceil(shortest))
    }

    /// The first kernel, and its number of blocks.
    #[inline]
    fn fold<T: Tuning>(
        self,
        multiprocessors: usize,
        (first, later): PartSlots<R::Item>,
        tuning: T,
    ) -> (FoldSegments<O, R, W, F, T>, usize) {
        let Self { offsets, longest, input, output, init, op } = self;
        let are_even = longest.saturating_mul(offsets.segments) / 2 <= offsets.len;
        let (units, wanted) = self.units::<T>(multiprocessors, are_even);
        let stretch = FoldSegments::<O, R, W, F, T>::stretch(units, wanted);
        let (len, are_kept) = (units.div_ceil(stretch), FoldSegments::<O, R, W, F, T>::is_cut(longest, stretch));
        let parts = Parts { len, are_kept, first: Memory(first), later: Memory(later) };
        (FoldSegments { offsets, input, output, init, op, stretch, parts, tuning }, len.div_ceil(T::WARPS))
    }
}

// SAFETY: where no segment is cut, the first kernel is enough and uses no scratch.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>> OnGpuAtOnce
    for SegmentedReduce<O, R, W, F>
{
    const MOST_ITEMS: usize = MOST_AT_ONCE;
    type Kernel<T: Tuning> = FoldSegments<O, R, W, F, T>;

    #[inline]
    fn at_once<T: Tuning>(self, device: DeviceInfo, tuning: T) -> (Self::Kernel<T>, usize) {
        let no_slots = (Address::new(ptr::null_mut()), Address::new(ptr::null_mut()));
        let (kernel, blocks) = self.fold(device.multiprocessors, no_slots, tuning);
        (
            FoldSegments { parts: Parts { are_kept: false, ..kernel.parts }, ..kernel },
            if kernel.parts.are_kept { 0 } else { blocks },
        )
    }

    fn most_blocks<T: Tuning>(self, multiprocessors: usize) -> usize {
        self.most_stretches::<T>(multiprocessors).div_ceil(T::WARPS)
    }
}

// SAFETY: either way, each chunk is folded in order into its own slot.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>> OnGpu for ChunkReduce<R, W, F> {
    type Tuning = segmented_reduce::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        let Self { len, size, input, output, init, op } = self;
        // SAFETY: the job's conditions are those of the one that does its work.
        unsafe {
            if size <= SHORT_CHUNK {
                let kernel = FoldChunks { len, size, input, output, init, op, tuning: fold_chunks::DefaultTuning };
                steps.launch(kernel, kernel.blocks());
            } else {
                self.with_offsets().record(steps, NOTHING, tuning);
            }
        }
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W, F, const EXCLUSIVE: bool] SegmentedScan<O, R, W, F, EXCLUSIVE>
    where [W: Write<Item = R::Item>, F: Operator<R::Item>] {
        type Tuning = segmented_scan::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let (job, device) = (Remakeable::new(self, limit), steps.device);
            // Each of the two ways gets the items only if the other does not.
            let long = move |job: Self| Offsets { len: if job.is_short::<T>() { 0 } else { job.offsets.len }, ..job.offsets };
            // SAFETY: the job's conditions are those of either way. A new job's segments are no longer than the first's.
            unsafe {
                if const { Self::MOST_ITEMS > 0 } {
                    job.launch(steps, move |job| job.at_once(device, tuning), self.most_blocks::<T>(device.multiprocessors));
                }
                if self.is_short::<T>() {
                    return;
                }
                // The directory takes 0.4% of the memory of the items, which leaves room for a look-back.
                let shift = 11 - size_of::<R::Item>().clamp(1, 8).ilog2();
                let entries = job.sample(steps, move |job| (long(job), 1 << shift), 1 << shift);
                let scan = move |job @ Self { input, output, init, op, .. }| {
                    let offsets = long(job);
                    let input = Map(Zip((Directory { offsets, entries, shift }, input)), term::<EXCLUSIVE, _>(init, op));
                    let (output, init) = (MapWrite::new(output, fold), init.filter(|_| EXCLUSIVE).map(|init| (true, init)));
                    Scan::<_, _, _, _, EXCLUSIVE> { len: offsets.len, input, output, init, op: restarting(op) }
                };
                job.scan(steps, scan, scan::DefaultTuning)
            }
        }
    }
}

impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, const EXCLUSIVE: bool>
    SegmentedScan<O, R, W, F, EXCLUSIVE>
{
    /// Whether blocks can take whole segments.
    #[inline]
    fn is_short<T: Tuning>(self) -> bool {
        Self::MOST_ITEMS > 0 && self.longest <= ScanSegments::<O, R, W, F, T, EXCLUSIVE>::LONGEST
    }
}

// SAFETY: the kernel has a block for each stride, and gets only offsets that never change.
unsafe impl<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, const EXCLUSIVE: bool>
    OnGpuAtOnce for SegmentedScan<O, R, W, F, EXCLUSIVE>
{
    const MOST_ITEMS: usize = if O::IS_PURE && size_of::<R::Item>() <= LARGEST_STAGED { MOST_AT_ONCE } else { 0 };
    type Kernel<T: Tuning> = ScanSegments<O, R, W, F, T, EXCLUSIVE>;

    #[inline]
    fn at_once<T: Tuning>(self, device: DeviceInfo, tuning: T) -> (Self::Kernel<T>, usize) {
        let Self { offsets, longest, input, output, init, op } = self;
        let stride = Self::Kernel::<T>::stride(offsets.len, longest, device.multiprocessors);
        let blocks = if self.is_short::<T>() { offsets.len.div_ceil(stride) } else { 0 };
        (ScanSegments { offsets, input, output, init, op, stride, tuning }, blocks)
    }

    fn most_blocks<T: Tuning>(self, multiprocessors: usize) -> usize {
        Self::Kernel::<T>::most_blocks(self.offsets.len, multiprocessors)
    }
}

/// Whether an item is the first of its segment, whether it is the last, and the item.
type Edged<T> = ((bool, bool), T);

fn restarting<T>(op: impl Fn(T, T) -> T + Plain) -> impl Fn(Term<T>, Term<T>) -> Term<T> + Plain {
    move |a, b| segmented_scan::join(a, b, op)
}

fn term<const EXCLUSIVE: bool, T: Plain>(
    init: Option<T>,
    op: impl Operator<T>,
) -> impl Fn(Edged<T>) -> (Term<T>, ()) + Plain {
    move |(edges, item)| (segmented_scan::term::<EXCLUSIVE, _>(edges, item, init, op), ())
}

fn fold<T>(((_, fold), ()): (Term<T>, ())) -> T {
    fold
}
