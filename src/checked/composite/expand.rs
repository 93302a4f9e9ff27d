//! Runs that are given by their lengths, as items.

use crate::base::portions::{allowance, portions};
use crate::checked::*;
use crate::primitive::{SegmentPosition, SegmentedTransform};
use crate::range::{Range, chunks, constant};
use scramjet_kernels::range::{Constant, Offsets, Shifted};

/// The bytes that a call reads and writes.
#[derive(Clone, Copy)]
pub struct BytesMoved {
    pub per_run: usize,
    pub per_item: usize,
}

/// Expands runs: writes `f` of each position of each run to the next output slot, and gives their number.
///
/// A length of `usize::MAX` is an error. The offsets of the runs are scratch, so many short runs go in portions.
#[track_caller]
pub fn expand<W: Writable>(
    on: &impl Policy,
    lengths: impl Readable<Item = usize> + Copy,
    mut out: W,
    bytes_moved: BytesMoved,
    f: impl Fn(SegmentPosition) -> W::Item + Plain,
) -> Result<usize> {
    let (runs, (inner, extent)) = (lengths.try_len()?, reachable(on, &out)?);
    let fitting = |total| match total {
        usize::MAX => {
            Err(Error::invalid_argument("a length is negative, or the sum of the lengths is too large for a `usize`"))
        }
        total => fits(total, extent),
    };
    // The sums of stretches are read at once, so that no portion waits for the one before it.
    let (stretch, mut sums) = (allowance(0) / size_of::<usize>(), Vec::new());
    if runs > stretch {
        let mut stored = Vector::with_capacity(on, runs.div_ceil(stretch))?;
        segmented_reduce(&on.for_inner_jobs(), lengths, chunks(stretch), stored.spare(), 0, usize::saturating_add)?;
        sums = stored.to_vec()?;
    }
    let total = fitting(sums.iter().copied().fold(0, usize::saturating_add))?;
    let bytes = runs.saturating_mul(bytes_moved.per_run).saturating_add(total.saturating_mul(bytes_moved.per_item));
    let stretches = allowance(bytes) / size_of::<usize>() / stretch;
    let (most, mut portion_sums) = (stretches * stretch, sums.chunks(stretches));
    let (mut offsets, mut written) = (Vector::with_capacity(on, most.min(runs) + 1)?, 0usize);
    for part in portions(runs, most) {
        offsets.clear();
        let terms = constant(0).take(1).chain(lengths.skip(part.start).take(part.len()));
        scan::<false, _>(on, Flow::new(terms, offsets.spare()), None, usize::saturating_add)?;
        // If lazy lengths have changed since they were summed, the job still writes each of these slots once.
        let len = match portion_sums.next() {
            Some(sums) => sums.iter().sum(),
            None => fitting(to_vec(on, offsets.slice(part.len()..))?[0])?,
        };
        let job = SegmentedTransform {
            offsets: Offsets { inner: reachable(on, &offsets.view())?.0, segments: part.len(), first: 0, len },
            input: Constant(()),
            output: Shifted { inner, by: written },
            f: from_run(part.start, f),
        };
        if len > 0 {
            // SAFETY: the offsets are stored and outlive the job, and the slots from `written` on are live.
            unsafe { on.run(job)? };
        }
        written += len;
    }
    // SAFETY: each job wrote on from where the one before it ended.
    unsafe { W::commit(&mut out, written) };
    Ok(written)
}

fn from_run<T>(first: usize, f: impl Fn(SegmentPosition) -> T + Plain) -> impl Fn(SegmentPosition, ()) -> T + Plain {
    move |SegmentPosition { segment, rank }, ()| f(SegmentPosition { segment: first + segment, rank })
}
