//! Where to split four sorted runs so that the parts can be merged on their own.

use super::shuffle;
use crate::thread::intrinsics::ballot;
use crate::thread::{Flagged, lane};
use core::hint::select_unpredictable;
use core::ops::Range;

/// Runs that one pass of merge sort joins.
pub const WAYS: usize = 4;

/// Each run has `probes` adjacent lanes, and a search has [`WAYS`] runs. Gives where in this lane's run the first `count`
/// items of their stable merge end.
///
/// In each turn a run's lanes read the items that lie one, two and more times `step` further on, and runs advance past the
/// least of those. One such advance is safe while `WAYS * (step - 1) < count`: each other run has fewer than `step` items
/// left before that one. More probes take more loads, and fewer turns.
///
/// Whatever `less` answers, the search ends, `item` is only called inside the run, and the parts add up to `count`.
///
/// # Safety
/// The whole warp calls it, with the same `probes`: 1, 2 or 4. The lanes of a search have the same `count`, and their runs
/// have at least that many items between them.
#[inline]
pub unsafe fn split_runs<T: Copy>(
    Range { start: mut split, end }: Range<usize>,
    (mut count, probes): (usize, u32),
    item: impl Fn(usize) -> T,
    less: impl Fn(T, T) -> bool,
) -> usize {
    let (lane, team) = (lane() as u32, probes * WAYS as u32);
    let around = |size: u32| ((1u32 << size) - 1) << (lane & !(size - 1));
    // SAFETY: the whole warp is here, and only probes that the ballot shows to be there are compared.
    unsafe {
        // Powers of two make the searches of neighbouring splits share their early probes, which then stay in cache.
        let mut shift = (count / WAYS + 1).ilog2();
        while ballot(count > 0) != 0 {
            while shift > 0 && WAYS * ((1 << shift) - 1) >= count {
                shift -= 1;
            }
            let ahead = ((lane & (probes - 1)) as usize + 1) << shift;
            let own = Flagged::lazy(count > 0 && ahead <= end - split, || item(split + ahead - 1));
            let (there, mut rank) = (ballot(own.is_kept()) & around(team), 0);
            for distance in 1..team {
                let (other, is_earlier) = (shuffle(own.value(), (lane ^ distance) as usize), lane ^ distance < lane);
                if (there >> lane) & (there >> (lane ^ distance)) & 1 != 0 {
                    let (a, b) = select_unpredictable(is_earlier, (own.value(), other), (other, own.value()));
                    rank += u32::from(less(a.assume_init(), b.assume_init()) != is_earlier);
                }
            }
            let safe = count.saturating_sub(WAYS * ((1 << shift) - 1)).div_ceil(1 << shift);
            let wanted = (safe.min(probes as usize) as u32).min(there.count_ones());
            let mut passed = ballot(rank < wanted) & there;
            if passed.count_ones() != wanted {
                // The answers fit no order, and any probe will do.
                passed = there & there.wrapping_neg();
            }
            split += ((passed & around(probes)).count_ones() as usize) << shift;
            count -= (passed.count_ones() as usize) << shift;
        }
    }
    split
}
