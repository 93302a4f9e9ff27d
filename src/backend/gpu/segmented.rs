//! Segmented transform, reduce and scan: a for-each or a scan of all items, which learn their segments on the way.

use super::remakeable::Remakeable;
use super::*;
use crate::primitive::{
    ChunkReduce, ForEach, Scan, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform,
};
use core::marker::PhantomData;
use scramjet_kernels::kernel::shortened::NewRanges;
use scramjet_kernels::kernel::{for_each, scan};
use scramjet_kernels::range::{ChunkFolds, Counting, Directory, Discard, Map, MapWrite, Offsets, Optional};
use scramjet_kernels::range::{WriteWith, Zip};

const NOTHING: Discard<()> = Discard(PhantomData);
/// A chunk of up to this many items is folded by one thread.
const SHORT_CHUNK: usize = 64;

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
        type Tuning = for_each::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let job = Remakeable::new(self, limit);
            // SAFETY: the job's conditions are those of a for-each.
            unsafe {
                let entries = job.directory::<R::Item, O>(steps, |job| job.offsets);
                let transform = move |Self { offsets, input, output, f }| {
                    let input = Map(Zip((Counting(0), input)), positioned(entries.of(offsets), f));
                    ForEach { len: offsets.len, input, output }
                };
                job.for_each(steps, transform, tuning)
            }
        }
    }
}

/// # Safety
/// The closure is only called with positions, while the directory is live.
unsafe fn positioned<O: Read<Item: Integer>, T, U>(
    directory: Directory<O>,
    f: impl Fn(SegmentPosition, T) -> U + Plain,
) -> impl Fn((usize, T)) -> U + Plain {
    // SAFETY: the caller's promise.
    move |(position, item)| unsafe {
        let segment = directory.segment(position);
        f(SegmentPosition { segment, rank: position.saturating_sub(directory.offsets.start(segment)) }, item)
    }
}

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_remade! {
    unsafe impl[O: Read<Item: Integer>, R: Read, W, F] SegmentedReduce<O, R, W, F>
    where [W: Write<Item = R::Item>, F: Operator<R::Item>] {
        type Tuning = scan::DefaultTuning;

        fn record_remade(self, limit, steps, tuning) {
            let job = Remakeable::new(self, limit);
            // SAFETY: the job's conditions are those of the two that it is made of, and they run one after the other.
            unsafe {
                let entries = job.directory::<R::Item, O>(steps, |job| job.offsets);
                let fill = |Self { offsets, output, fill_first, init, .. }| {
                    let input = Map(Counting(0), init_if_empty(offsets, fill_first, init));
                    ForEach { len: offsets.segments, input, output: Optional(output) }
                };
                let folds = move |Self { offsets, input, output, init, op, .. }| {
                    let directory = entries.of(offsets);
                    let (input, output) = (Map(Zip((directory, input)), flagged), totals(directory, output, init, op));
                    Scan::<_, _, _, _, false> { len: offsets.len, input, output, init: None, op: restarting(op) }
                };
                job.for_each(steps, fill, for_each::DefaultTuning);
                job.scan(steps, folds, tuning);
            }
        }
    }
}

// SAFETY: either way, each chunk is folded in order into its own slot.
unsafe impl<R: Read, W: Write<Item = R::Item>, F: Operator<R::Item>> OnGpu for ChunkReduce<R, W, F> {
    type Tuning = scan::DefaultTuning;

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

/// # Safety
/// The closure is only called with segments, while the offsets are live.
unsafe fn init_if_empty<O: Read<Item: Integer>, T: Plain>(
    offsets: Offsets<O>,
    always: bool,
    init: T,
) -> impl Fn(usize) -> Option<T> + Plain {
    // SAFETY: the caller's promise.
    move |segment| (always || unsafe { offsets.start(segment) == offsets.start(segment + 1) }).then_some(init)
}

/// An output for a scan, that writes the fold at the last item of each segment to that segment's slot.
///
/// # Safety
/// It is only written at positions, while the directory and a slot of `output` for each segment are live.
unsafe fn totals<O: Read<Item: Integer>, W: Write>(
    directory: Directory<O>,
    output: W,
    init: W::Item,
    op: impl Operator<W::Item>,
) -> impl Write<Item = (Term<W::Item>, bool)> {
    WriteWith::new(move |position, ((_, fold), is_last): (Term<W::Item>, bool)| {
        if is_last {
            // SAFETY: the caller's promise. Offsets that change their answers can give two items one slot.
            unsafe { output.write::<true>(directory.segment(position), op(init, fold)) }
        }
    })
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

fn flagged<T>(((is_first, is_last), item): Edged<T>) -> (Term<T>, bool) {
    ((is_first, item), is_last)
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
