//! The job that selects the few least items of each segment.

use super::offsets::{Segments, are_steady};
use super::*;
use crate::Key;
use crate::primitive::Least;
use scramjet_kernels::kernel::least::{LONGEST_PIECE, MOST_KEPT};

/// On a device a block takes at least one segment, which pays if there are few or if they have this many items on
/// average.
const FEW_SEGMENTS: usize = 1024;
const SHORTEST_MEAN: usize = 64;
/// All segments are cut into as many pieces as the longest. That may be this many times the mean, unless it is short.
const MOST_SKEW: usize = 8;
const ALWAYS_SHORT: usize = 1 << 16;

/// Writes the first `k` items of a stable sort of segment `s` to the slots from `s * k` on, and gives `true`. If `k` or
/// the keys are too large for that job, or the segments do not suit it, it writes nothing and gives `false`.
///
/// An output that grows is only written if there is one segment.
#[track_caller]
pub fn least<T: Plain, K: Key, O: Readable<Item: Integer>, W: Writable<Item = T>>(
    on: &impl Policy,
    (input, offsets): (&impl Readable<Item = T>, &O),
    out: &mut W,
    k: usize,
    key: impl Fn(T) -> K + Plain,
) -> Result<bool> {
    if const { K::DIGITS > size_of::<u64>() } {
        return Ok(false);
    } else if (1..=MOST_KEPT).contains(&k) {
        let ((input, items), (output, extent)) = (reachable(on, input)?, reachable(on, out)?);
        let segments @ Segments { offsets, longest, .. } = &Segments::of(on, offsets, (items, usize::MAX), W::GROWS)?;
        let (offsets, longest) = (*offsets, *longest);
        fits(offsets.segments.saturating_mul(k), extent)?;
        let (mean, is_steady) = (offsets.len / offsets.segments.max(1), are_steady::<O>());
        let pays = on.place().is_host() || offsets.segments <= FEW_SEGMENTS || mean >= SHORTEST_MEAN;
        let is_even = longest <= ALWAYS_SHORT || (is_steady && longest / MOST_SKEW <= mean);
        let fills = !W::GROWS || (offsets.segments == 1 && is_steady);
        // Under a queue, waiting to learn the lengths would cost more than it mostly saves.
        let suits = if segments.are_unread() { is_steady || longest <= LONGEST_PIECE } else { pays && is_even };
        if suits && fills && longest / LONGEST_PIECE < LONGEST_PIECE / MOST_KEPT {
            if offsets.len > 0 {
                // SAFETY: the segments are live in the input, and have `k` slots each. One segment fills them from the
                // front. If a check on the device fails, the job does not run.
                unsafe {
                    if const { K::DIGITS <= size_of::<u32>() } {
                        on.run(Least { offsets, longest, is_steady, k, input, key: short(key), output })?;
                    } else {
                        on.run(Least { offsets, longest, is_steady, k, input, key: long(key), output })?;
                    }
                    W::commit(out, k.min(longest));
                }
            }
            return Ok(true);
        }
    }
    Ok(false)
}

fn short<T, K: Key>(key: impl Fn(T) -> K + Plain) -> impl Fn(T) -> u32 + Plain {
    move |item| K::leading(key(item)) as u32
}

fn long<T, K: Key>(key: impl Fn(T) -> K + Plain) -> impl Fn(T) -> u64 + Plain {
    move |item| K::leading(key(item)) as u64
}
