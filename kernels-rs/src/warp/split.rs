//! Where to split four sorted runs so that the parts can be merged on their own.

use super::shuffle_down;
use crate::thread::intrinsics::ballot;
use crate::thread::{Flagged, lane};
use core::ops::Range;

/// Runs that one pass of merge sort joins.
pub const WAYS: usize = 4;

/// Each [`WAYS`] adjacent lanes have a run each. Gives where in this lane's the first `count` items of their stable
/// merge end.
///
/// In each step every lane reads the item `step` further on in its run, and the lane with the least advances past it.
/// That is safe while `WAYS * (step - 1) < count`: each other run has fewer than `step` items left before that one.
///
/// Whatever `less` answers, the search ends, `item` is only called inside the run, and the parts add up to `count`.
///
/// # Safety
/// The whole warp calls it. The lanes of a search have the same `count`, and at least that many items between them.
#[inline]
pub unsafe fn split_runs<T: Copy>(
    Range { start: mut split, end }: Range<usize>,
    mut count: usize,
    item: impl Fn(usize) -> T,
    less: impl Fn(T, T) -> bool,
) -> usize {
    let (way, leader) = (lane() % WAYS, lane() / WAYS * WAYS);
    // SAFETY: the whole warp is here, and only probes that the ballots show to be there are compared.
    unsafe {
        // Powers of two make the searches of neighbouring splits share their early probes, which then stay in cache.
        let mut step = 1 << (count / WAYS + 1).ilog2();
        while ballot(count > 0) != 0 {
            while step > 1 && WAYS * (step - 1) >= count {
                step /= 2;
            }
            let mut least = Flagged::lazy(count > 0 && step <= end - split, || item(split + step - 1));
            let mut later_wins = [0; 2];
            for (round, wins) in later_wins.iter_mut().enumerate() {
                let has_later = ballot(least.is_kept()) >> lane() >> (1 << round) & 1 != 0;
                let later =
                    Flagged::from_parts(has_later && way % (2 << round) == 0, shuffle_down(least.value(), 1 << round));
                let takes = later.kept().is_some_and(|later| least.kept().is_none_or(|own| less(later, own)));
                (least, *wins) = (if takes { later } else { least }, ballot(takes) as usize >> leader);
            }
            let pair = (later_wins[1] & 1) * 2;
            if count > 0 {
                split += if way == pair + (later_wins[0] >> pair & 1) { step } else { 0 };
                count -= step;
            }
        }
    }
    split
}
