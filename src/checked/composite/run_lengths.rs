//! The lengths of runs, where the job that folds runs is not enough by itself.

use crate::backend::gpu::scratch_bytes;
use crate::base::combinator::{second_of_pair, starts_run};
use crate::base::portions::allowance;
use crate::checked::*;
use crate::primitive::ReduceByKey;
use crate::range::{Range, WithNext, WithPrevious, zip_shortest};
use scramjet_kernels::kernel::reduce_by_key::Runs;
use scramjet_kernels::range::{self as raw, Constant, Counting, Map, Shifted, Write, WriteWith, Zip};

/// Writes the first item and the length of each run, and gives the number of runs. Counts outweigh small items in the
/// job's scratch, so it goes in portions.
#[track_caller]
pub fn run_lengths<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    outputs: (impl Writable<Item = T>, impl Writable<Item = usize>),
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    let bytes = input.try_len()?.saturating_mul(size_of::<T>().max(1));
    in_portions(on, input, outputs, eq, allowance(bytes))
}

/// A portion starts with a run. Its last item also counts for the rest of its run, which a search passes over.
#[track_caller]
fn in_portions<P: Policy, T: Plain>(
    on: &P,
    input: impl Readable<Item = T>,
    outputs: (impl Writable<Item = T>, impl Writable<Item = usize>),
    eq: impl Fn(T, T) -> bool + Plain,
    scratch: usize,
) -> Result<usize> {
    let mut output = zip_shortest(outputs);
    let ((keys, len), (Zip((firsts, lengths)), extent)) = (bounded(on, &input)?, reachable(on, &output)?);
    let job = |part: std::ops::Range<usize>, rest: usize, written: usize| ReduceByKey {
        runs: Runs {
            len: part.len(),
            keys: Shifted { inner: keys, by: part.start },
            values: Map(Counting(0), weight(part.len(), rest)),
            eq,
            op: add,
        },
        out_keys: Shifted { inner: firsts, by: written },
        out_values: Shifted { inner: lengths, by: written },
        room: extent.room().saturating_sub(written),
    };
    let most = len.div_ceil(scratch_bytes(job(0..len, 0, 0)).div_ceil(scratch).max(1));
    if const { P::MAY_QUEUE } && on.queue().is_some() && most < len {
        return by_folds(on, input, output, eq);
    }
    let (mut start, mut count) = (0, 0);
    while start < len {
        let end = start + most.min(len - start);
        let rest = find(on, WithPrevious(&input).map(starts_run(eq)).skip(end))?.unwrap_or(len - end);
        // SAFETY: the part is live, and so is the room that the job has. It writes all that it counts, if that fits.
        count += unsafe { on.run(job(start..end, rest, count))? };
        start = end + rest;
    }
    fits(count, extent)?;
    // SAFETY: each job had room, and wrote on from where the one before it ended.
    unsafe { Writable::commit(&mut output, count) };
    Ok(count)
}

/// The same with a scan, whose portions need nothing from the host.
#[track_caller]
fn by_folds<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    output: impl Writable<Item = (T, usize)>,
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<usize> {
    /// Whether a run starts among some items; and the first item and the number of those from the last such start on.
    type Tail<T> = (bool, (T, usize));
    fn term<T>((item, (starts, next_starts)): (T, (bool, Option<bool>))) -> (bool, Tail<T>) {
        (next_starts != Some(false), (starts, (item, 1)))
    }
    fn joined<T>(a: Tail<T>, b: Tail<T>) -> Tail<T> {
        if b.0 { b } else { (a.0, (a.1.0, a.1.1 + b.1.1)) }
    }
    let starts = WithNext(WithPrevious(&input).map(starts_run(eq)));
    select_folds(on, zip_shortest((&input, starts)).map(term), size_of::<T>(), output.map_write(second_of_pair), joined)
}

/// Writes the first index and the length of each run of several items, and gives their number. If an index needs more
/// than 31 bits, or the job too much scratch, it writes nothing and gives `None`.
///
/// Items that start a run and items that go on with one come in alternate stretches. The job finds those, and each second
/// one is a run without its first item.
#[track_caller]
pub fn long_runs<T: Plain>(
    on: &impl Policy,
    input: impl Readable<Item = T>,
    outputs: (impl Writable<Item = usize>, impl Writable<Item = usize>),
    eq: impl Fn(T, T) -> bool + Plain,
) -> Result<Option<usize>> {
    #[inline]
    fn marked((index, starts): (u32, bool)) -> u32 {
        index << 1 | u32::from(starts)
    }
    #[inline]
    fn are_alike(a: u32, b: u32) -> bool {
        (a ^ b) & 1 == 0
    }
    /// # Safety
    /// Half of each index that the result is given is live in the output, and each is given once.
    unsafe fn each_second(
        output: impl Write<Item = usize>,
        f: impl Fn(usize) -> usize + Plain,
    ) -> impl Write<Item = u32> {
        // SAFETY: the caller's promise.
        WriteWith::new(move |i, word: u32| _ = (i % 2 == 1).then(|| unsafe { output.put(i / 2, f(word as usize)) }))
    }
    let mut output = zip_shortest(outputs);
    let ((items, len), (Zip((starts, lengths)), extent)) = (bounded(on, &input)?, reachable(on, &output)?);
    let keys = Map(Zip((Counting(0u32), Map(raw::WithPrevious(items), starts_run(eq)))), marked);
    // SAFETY: the lengths are the ranges' own. The job writes each stretch that it counts and has room for.
    unsafe {
        let job = ReduceByKey {
            runs: Runs { len, keys, values: Constant(1u32), eq: are_alike, op: u32::wrapping_add },
            out_keys: each_second(starts, |mark| (mark >> 1).wrapping_sub(1)),
            out_values: each_second(lengths, |others| others + 1),
            room: extent.room().saturating_mul(2),
        };
        if len > i32::MAX as usize || scratch_bytes(job) > allowance(len * size_of::<T>()) {
            return Ok(None);
        }
        let count = if len == 0 { 0 } else { fits(on.run(job)? / 2, extent)? };
        Writable::commit(&mut output, count);
        Ok(Some(count))
    }
}

fn weight(len: usize, rest: usize) -> impl Fn(usize) -> usize + Plain {
    move |i| if i + 1 == len { 1 + rest } else { 1 }
}

#[inline]
fn add(a: usize, b: usize) -> usize {
    a + b
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::range::IntoRange;
    use crate::{Error, Seq, op};

    #[test]
    fn runs_may_end_anywhere_in_a_portion_or_span_several() {
        let lengths = Vec::from_iter((0..300).map(|k| [1, 1, 2, 40, 1, 3, 1 + k * k / 9][k % 7]));
        let items = Vec::from_iter(lengths.iter().enumerate().flat_map(|(k, &len)| vec![k as u8; len]));
        for (scratch, is_queued) in [1, 7, 100, 1000, usize::MAX].into_iter().flat_map(|n| [(n, false), (n, true)]) {
            let (mut firsts, mut found) = ([0; 300], [0; 300]);
            let mut encode = |room: usize| {
                let outputs = (firsts[..room].as_mut().into_range(), found.as_mut_slice().into_range());
                let items = items.as_slice().into_range();
                if is_queued {
                    return in_portions(&Seq.queued()?, items, outputs, op::equal, scratch);
                }
                in_portions(&Seq, items, outputs, op::equal, scratch)
            };
            assert!(matches!(encode(100), Err(Error::OutputTooShort { needed: 300, len: 100, .. })));
            assert_eq!(encode(300).unwrap(), 300);
            assert!(found[..] == lengths && firsts.into_iter().eq((0..300).map(|k| k as u8)), "{scratch}");
        }
    }
}
