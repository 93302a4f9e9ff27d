//! Segmented transform and reduce have kernels of their own. A segmented scan is a scan of all items, which learn their
//! segments on the way.

use super::remakeable::Remakeable;
use super::*;
use crate::base::portions::allowance;
use crate::primitive::{
    ChunkReduce, ForEach, Scan, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform,
};
use core::marker::PhantomData;
use scramjet_kernels::kernel::segmented_reduce::{self, FoldParts, FoldSegments, Parts};
use scramjet_kernels::kernel::segmented_transform::{self, TransformSegments};
use scramjet_kernels::kernel::shortened::NewRanges;
use scramjet_kernels::kernel::{for_each, scan};
use scramjet_kernels::range::{ChunkFolds, Directory, Discard, Map, MapWrite, Offsets, Zip};

const NOTHING: Discard<()> = Discard(PhantomData);
/// A chunk of up to this many items is folded by one thread.
const SHORT_CHUNK: usize = 16;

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

    /// What makes the directory of the job's offsets. It takes 0.4% of the memory of as many items of type `T`, which
    /// leaves room for a look-back.
    ///
    /// # Safety
    /// The offsets are live, and those of the new job cover no more.
    unsafe fn directory<T, O: Read<Item: Integer>>(
        &self,
        steps: &mut Recorder<impl Target>,
        offsets: impl Fn(J) -> Offsets<O> + Plain,
    ) -> Entries {
        let shift = 11 - size_of::<T>().clamp(1, 8).ilog2();
        // SAFETY: the caller's promise.
        Entries(unsafe { self.sample(steps, move |job| (offsets(job), 1 << shift), 1 << shift) }, shift)
    }
}

/// # Safety
/// As for [`Offsets::sampled`].
unsafe fn sampled<O: Read<Item: Integer>>((offsets, stride): (Offsets<O>, usize)) -> (impl Read<Item = usize>, usize) {
    // SAFETY: the caller's promise.
    unsafe { offsets.sampled(stride) }
}

/// The entries of a directory, and its shift.
#[derive(Clone, Copy)]
struct Entries(Address<usize>, u32);

impl Entries {
    fn of<O>(self, offsets: Offsets<O>) -> Directory<O> {
        Directory { offsets, entries: self.0, shift: self.1 }
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W: Write, F] SegmentedTransform<O, R, W, F>
    where [F: Fn(SegmentPosition, R::Item) -> W::Item + Plain] {
        type Tuning = segmented_transform::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let stretch = TransformSegments::<O, R, W, F, T>::stretch(self.offsets.len, steps.device.multiprocessors);
            let transform = move |Self { offsets, input, output, f }| {
                let kernel = TransformSegments { offsets, input, output, f, stretch, tuning };
                (kernel, kernel.blocks())
            };
            // SAFETY: the job's conditions are the kernel's, and a new job has no more items.
            unsafe { Remakeable::new(self, limit).launch(steps, transform, transform(self).1) }
        }
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W, F] SegmentedReduce<O, R, W, F>
    where [W: Write<Item = R::Item>, F: Operator<R::Item>] {
        type Tuning = segmented_reduce::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            // SAFETY: the caller's promise.
            unsafe { fold_segments(steps, Remakeable::new(self, limit), tuning) }
        }
    }
}

/// # Safety
/// The conditions of the job hold.
unsafe fn fold_segments<O: Read<Item: Integer>, R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>, M, T: Tuning>(
    steps: &mut Recorder<impl Target>,
    job: Remakeable<SegmentedReduce<O, R, W, F>, impl Limit<M>, M>,
    tuning: T,
) where
    M: Fn() -> SegmentedReduce<O, R, W, F> + Plain,
{
    let wanted = FoldSegments::<O, R, W, F, T>::most_stretches(steps.device.multiprocessors);
    // The length of a stretch, and a bound on their number that is no greater for fewer items.
    let layout = move |Offsets { len, segments, .. }: Offsets<O>, longest: usize| {
        let most = wanted.min(allowance(len.saturating_mul(size_of::<R::Item>())) / Parts::<R::Item>::BYTES);
        let (units, stretch) = (len.saturating_add(segments), FoldSegments::<O, R, W, F, T>::stretch);
        let bound = most.max(units.div_ceil(stretch(usize::MAX, 1))).min(units.div_ceil(stretch(0, 1)));
        // Somewhat longer stretches are worth it if no segment is then cut.
        let even = stretch(units, most);
        let chosen = if (even..2 * even).contains(&longest) { stretch(longest + 1, 1).min(longest + 1) } else { even };
        (chosen, units.div_ceil(chosen), bound)
    };
    let (_, _, most) = layout(job.0.offsets, 0);
    // The padding beside a large item is not written, and compute-sanitizer would report its loads.
    let (first, later) = if const { size_of::<R::Item>() > LARGEST_STAGED } {
        (Memory(steps.zeroed(most)), Memory(steps.zeroed(most)))
    } else {
        (Memory(steps.uninit(most)), Memory(steps.uninit(most)))
    };
    let fold = move |SegmentedReduce { offsets, longest, input, output, init, op }| {
        let (stretch, len, _) = layout(offsets, longest);
        let parts = Parts { len, first, later };
        (FoldSegments { offsets, input, output, init, op, stretch, parts, tuning }, len.div_ceil(T::WARPS))
    };
    let finish = move |job @ SegmentedReduce { longest, output, op, .. }| {
        let (FoldSegments { stretch, parts, .. }, _) = fold(job);
        (FoldParts { parts, output, op, tuning }, if longest > stretch { parts.len.div_ceil(T::THREADS) } else { 0 })
    };
    // SAFETY: the job's conditions are the kernels', and there is scratch for the stretches of any new job.
    unsafe {
        job.launch(steps, fold, most.div_ceil(T::WARPS));
        job.launch(steps, finish, most.div_ceil(T::THREADS))
    }
}

// SAFETY: either way, each chunk is folded in order into its own slot.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>> OnGpu for ChunkReduce<R, W, F> {
    type Tuning = segmented_reduce::DefaultTuning;

    unsafe fn record<X, T: Tuning>(self, steps: &mut Recorder<impl Target>, _: X, tuning: T) {
        let Self { len, size, input: inner, output, init, op } = self;
        // SAFETY: the job's conditions are those of the one that does its work.
        unsafe {
            if size <= SHORT_CHUNK {
                let input = ChunkFolds { inner, len, size, init, op };
                steps.include(ForEach { len: len.div_ceil(size), input, output });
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
        type Tuning = scan::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let job = Remakeable::new(self, limit);
            // SAFETY: the job's conditions are those of a scan.
            unsafe {
                let entries = job.directory::<R::Item, O>(steps, |job| job.offsets);
                let scan = move |Self { offsets, input, output, init, op }| {
                    let input = Map(Zip((entries.of(offsets), input)), term::<EXCLUSIVE, _>(init, op));
                    let (output, init) = (MapWrite::new(output, fold), init.filter(|_| EXCLUSIVE).map(|init| (true, init)));
                    Scan::<_, _, _, _, EXCLUSIVE> { len: offsets.len, input, output, init, op: restarting(op) }
                };
                job.scan(steps, scan, tuning)
            }
        }
    }
}

/// A value, and whether a fold starts again with it.
type Term<T> = (bool, T);
/// Whether an item is the first of its segment, whether it is the last, and the item.
type Edged<T> = ((bool, bool), T);

fn restarting<T>(op: impl Fn(T, T) -> T + Plain) -> impl Fn(Term<T>, Term<T>) -> Term<T> + Plain {
    move |a, b| (a.0 | b.0, if b.0 { b.1 } else { op(a.1, b.1) })
}

/// In an exclusive scan the last item of a segment is in no fold, so its term is the `init` of the next segment.
fn term<const EXCLUSIVE: bool, T: Plain>(
    init: Option<T>,
    op: impl Operator<T>,
) -> impl Fn(Edged<T>) -> (Term<T>, ()) + Plain {
    move |((is_first, is_last), item)| match init {
        Some(init) if EXCLUSIVE => ((is_last, if is_last { init } else { item }), ()),
        Some(init) if is_first => ((true, op(init, item)), ()),
        _ => ((is_first, item), ()),
    }
}

fn fold<T>(((_, fold), ()): (Term<T>, ())) -> T {
    fold
}
