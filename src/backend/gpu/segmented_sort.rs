//! Segmented sort: one launch sorts the tiles, and then two launches for each doubling that the longest segment needs.

use super::by_indices::by_indices;
use super::merge_sort::compare_at;
use super::remakeable::Remakeable;
use super::*;
use crate::primitive::{SegmentedSort, SortedChunks};
use core::num::NonZero;
use scramjet_kernels::kernel::progress::SortStage;
use scramjet_kernels::kernel::segmented_merge::{MergeParts, MergePass, Rescue};
use scramjet_kernels::kernel::segmented_sort::{self, ForShortInputs, SegmentTiling, SortSegments, SortWindows};
use scramjet_kernels::range::{Offsets, Shifted, TwoWay};

/// Where the host does not know whether a pass is needed, its grid has so many blocks for each multiprocessor.
const UNCERTAIN_BLOCKS: usize = 8;
/// More items than this fill a GPU with tiles of the default tuning.
const SHORT_INPUT: usize = 1 << 20;
/// Blocks with fewer items would finish no sooner.
const SHORTEST_STRIDE: usize = 256;

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, D: Read + Write, F, K: Plain] SegmentedSort<O, D, F, K> where [F: Relation<D::Item>] {
        type Tuning = segmented_sort::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            steps.may_fault(true);
            let Self { offsets: whole, data, less, .. } = self;
            if whole.len < 2 || size_of::<D::Item>() == 0 {
                return;
            }
            // SAFETY: the job's conditions are the kernels'. Items that a new job leaves out are moved to their own
            // places.
            unsafe {
                if const { size_of::<D::Item>() <= LARGEST_STAGED } {
                    if let (None, (kernel, blocks @ 1..)) = (limit.stored(), self.at_once(steps.device, tuning)) {
                        return steps.launch(kernel, blocks);
                    }
                    if limit.stored().is_none() && self.fills_roomy_tiles::<T>() {
                        let kernel = SortWindows { stride: None, ..self.at_once(steps.device, tuning).0 };
                        return steps.launch(kernel, whole.segments);
                    }
                    sort(steps, Remakeable::new(self, limit), None, tuning)
                } else {
                    by_indices(steps, whole.len, data, |steps, order, second| {
                        let of_indices = move |Self { offsets, longest, .. }| {
                            let order = Shifted { inner: order, by: offsets.first - whole.first };
                            SegmentedSort { offsets, longest, data: order, less: compare_at(data, less), key: () }
                        };
                        let limit = limit.map(|remake| move || of_indices(remake()));
                        sort(steps, Remakeable::new(of_indices(self), limit), Some(second), tuning)
                    })
                }
            }
        }
    }
}

// SAFETY: the kernel has a block for each segment or each stride, and a tile has room for its window.
unsafe impl<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>, K: Plain> OnGpuAtOnce
    for SegmentedSort<O, D, F, K>
{
    const MOST_ITEMS: usize = if matches!(size_of::<D::Item>(), 1..=LARGEST_STAGED) { SHORT_INPUT } else { 0 };
    const MAY_FAULT: bool = true;
    type Kernel<T: Tuning> = SortWindows<O, D, F, T::Roomy>;

    #[inline]
    fn at_once<T: Tuning>(self, device: DeviceInfo, _: T) -> (Self::Kernel<T>, usize) {
        let (Self { offsets, longest, data, less, .. }, fault) = (self, device.fault_slot);
        let (tile_len, most) =
            (const { segmented_sort::tile_len::<D::Item, T::Roomy>() }, self.most_blocks::<T>(device.multiprocessors));
        let room = tile_len.saturating_sub(longest);
        let (stride, blocks) = if offsets.segments <= most.min(device.multiprocessors) && longest <= tile_len {
            (None, offsets.segments)
        } else {
            let stride = offsets.len.div_ceil(device.multiprocessors).max(SHORTEST_STRIDE).min(room);
            (NonZero::new(stride), if room >= SHORTEST_STRIDE { offsets.len.div_ceil(stride) } else { 0 })
        };
        let kernel = SortWindows { offsets, longest, stride, data, less, fault, tuning: Default::default() };
        (kernel, if offsets.len <= SHORT_INPUT && blocks <= most { blocks } else { 0 })
    }

    #[inline]
    fn most_blocks<T: Tuning>(self, multiprocessors: usize) -> usize {
        self.offsets.len.div_ceil(SHORTEST_STRIDE).min(2 * multiprocessors)
    }
}

impl<O, D: Read, F, K> SegmentedSort<O, D, F, K> {
    /// Whether each segment fits a roomy tile, and on average is too long for a plain one. That then saves the merges.
    fn fills_roomy_tiles<T: Tuning>(&self) -> bool {
        self.longest <= segmented_sort::tile_len::<D::Item, T::Roomy>()
            && self.offsets.len / self.offsets.segments > segmented_sort::tile_len::<D::Item, T>()
    }
}

impl<R: Read, W, F> SortedChunks<R, W, F> {
    /// The longest chunk that a device takes.
    pub const LONGEST: usize = match size_of::<R::Item>() {
        1..=LARGEST_STAGED => segmented_sort::tile_len::<R::Item, ForShortInputs>(),
        _ => 0,
    };
}

// SAFETY: a stride is a whole number of chunks that fit a tile, so each window is just its stride.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Relation<R::Item>> OnGpu for SortedChunks<R, W, F> {
    type Tuning = ForShortInputs;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, _: T) {
        let (Self { len, size, input, output, less }, offsets) = (self, self.offsets());
        let wanted = len.div_ceil(steps.device.multiprocessors).max(SHORTEST_STRIDE).min(Self::LONGEST);
        let (stride, data) = ((wanted / size).max(1) * size, TwoWay { read: input, write: output });
        let (fault, tuning) = (steps.device.fault_slot, ForShortInputs);
        steps.may_fault(true);
        let kernel = SortWindows { offsets, longest: size, stride: NonZero::new(stride), data, less, fault, tuning };
        // SAFETY: the job's conditions are the kernel's, which reads each item before it writes any of its window.
        unsafe { steps.launch(kernel, len.div_ceil(stride)) }
    }
}

/// How some segments are cut into tiles.
#[derive(Clone, Copy)]
struct Layout {
    stride: usize,
    snaps: bool,
    tiles: usize,
    /// Of merges. There are none if the boundaries snap.
    passes: u32,
}

impl Layout {
    /// If it `may_align`, the tiles of segments of one length start where those do, where that saves a pass. They may
    /// then be half empty.
    #[inline]
    fn of<O, D: Read, F, K, T: Tuning>(
        SegmentedSort { offsets, longest, .. }: &SegmentedSort<O, D, F, K>,
        may_align: bool,
    ) -> Self {
        let tile_len = const { segmented_sort::tile_len::<D::Item, T>() };
        // Room for a cut to move back is room that tiles mostly leave empty. Beyond this, a pass of merges costs less.
        let snaps = offsets.len <= tile_len || *longest <= tile_len / 4;
        let stride = if snaps && offsets.len > tile_len { tile_len - longest } else { tile_len };
        let tiles = offsets.len.div_ceil(stride);
        let passes = if snaps { 0 } else { (longest.div_ceil(tile_len) + 1).min(tiles).next_power_of_two().ilog2() };
        if may_align && passes > 0 && longest.checked_mul(offsets.segments) == Some(offsets.len) {
            let (fewest, most) = (longest.div_ceil(tile_len), 1 << (passes - 1));
            if let Some(parts) =
                [fewest, most].into_iter().find(|&parts| fewest <= most && longest.is_multiple_of(parts))
            {
                let stride = longest / parts * (tile_len / longest).max(1);
                return Self { stride, snaps: parts == 1, tiles: offsets.len.div_ceil(stride), passes: passes - 1 };
            }
        }
        Self { stride, snaps, tiles, passes }
    }

    #[inline]
    fn tiling<O>(self, offsets: Offsets<O>, longest: usize, segments: Address<usize>) -> SegmentTiling<O> {
        SegmentTiling { offsets, longest, stride: self.stride, snaps: self.snaps, segments }
    }
}

/// # Safety
/// The conditions of the job hold, and `second`, if given, is scratch with a slot for each item.
unsafe fn sort<O: Read<Item: Integer>, D: Read + Write, F: Relation<D::Item>, K: Plain, L: Limit<M>, M, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    job: Remakeable<SegmentedSort<O, D, F, K>, L, M>,
    second: Option<D::Mirror>,
    tuning: T,
) where
    M: Fn() -> SegmentedSort<O, D, F, K> + Plain,
{
    // The grids of a job that the device makes again are sized for fuller tiles.
    let (layout, len) = (move |job: &_| Layout::of::<O, D, F, K, T>(job, !L::IS_STORED), job.0.offsets.len);
    let Layout { stride, snaps, tiles, passes } = layout(&job.0);
    let least_stride = if job.1.stored().is_some() { stride - stride / 4 } else { stride };
    let merges = usize::from(!snaps);
    let (scratch, splits) = (steps.second(second, merges * len), steps.uninit(merges * tiles));
    let first = SortStage { progress: steps.zeroed(merges), fault: steps.device.fault_slot, number: 1 };
    let multiprocessors = steps.device.multiprocessors;
    // SAFETY: each step reads the buffer that the one before wrote, and the last one writes the data. Passes that a new
    // job does not need are the first ones.
    unsafe {
        let segments = job.sample(steps, move |job| (job.offsets, layout(&job).stride), least_stride);
        let tiling = move |job: &SegmentedSort<O, D, F, K>| layout(job).tiling(job.offsets, job.longest, segments);
        let sort_tiles = move |job @ SegmentedSort { data, less, .. }| {
            (SortSegments { tiling: tiling(&job), data, scratch, less, stage: first, tuning }, layout(&job).tiles)
        };
        job.launch(steps, sort_tiles, len.div_ceil(least_stride));
        for to_go in (1..=passes).rev() {
            let stage = SortStage { number: 2 + passes - to_go, ..first };
            let pass = move |job: &SegmentedSort<O, D, F, K>| {
                let pass = MergePass { tiling: tiling(job), input: (), less: job.less, to_go, splits, stage };
                (pass, to_go <= layout(job).passes)
            };
            if to_go % 2 == 1 {
                merge(steps, &job, move |job| (pass(&job), (scratch, job.data)), tuning);
            } else {
                merge(steps, &job, move |job| (pass(&job), (job.data, scratch)), tuning);
            }
        }
        let rescue = move |job @ SegmentedSort { data, .. }| {
            let rescue =
                Rescue { tiling: tiling(&job), data, scratch, stage: SortStage { number: 2 + passes, ..first } };
            (rescue, if layout(&job).snaps { 0 } else { multiprocessors })
        };
        job.launch(steps, rescue, merges * multiprocessors);
    }
}

/// `make` gives a pass and whether it is needed, and its input and output.
///
/// # Safety
/// The input is what the pass before wrote, and the output is the sort's other buffer.
unsafe fn merge<J: Plain, M: Fn() -> J + Plain, O: Read<Item: Integer>, R: Read, W, F: Relation<R::Item>>(
    steps: &mut Recorder<impl Target>,
    job: &Remakeable<J, impl Limit<M>, M>,
    make: impl Fn(J) -> ((MergePass<O, (), F>, bool), (R, W)) + Plain,
    tuning: impl Tuning,
) where
    W: Write<Item = R::Item>,
{
    let parts = move |job| {
        let ((MergePass { tiling, less, to_go, splits, stage, .. }, is_needed), (input, output)) = make(job);
        let pass = MergePass { tiling, input, less, to_go, splits, stage };
        (MergeParts { pass, output, tuning }, if is_needed { 2 * tiling.tiles() } else { 0 })
    };
    let splits = move |job| {
        let (MergeParts { pass, .. }, blocks) = parts(job);
        (pass, pass.blocks().min(blocks))
    };
    // SAFETY: the caller's promise, and the first launch finds the splits for the second.
    unsafe {
        job.launch(steps, splits, splits(job.0).1);
        job.launch(steps, parts, parts(job.0).1.min(UNCERTAIN_BLOCKS * steps.device.multiprocessors))
    }
}
