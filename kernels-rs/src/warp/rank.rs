//! Where a thread's marked slots stand among those of its warp.

use super::sum_scan;
use crate::thread::{Items, Shape};

/// For each round, how many slots the warp has marked before this lane's run; and how many it has marked in all.
///
/// The counts of several rounds share a word, and so a scan.
///
/// # Safety
/// The whole warp calls it, with the same shape.
#[inline]
pub unsafe fn rank(Shape { width, rounds }: Shape, marks: u32) -> (Items<u32>, u32) {
    let bits = if width <= 4 { 8 } else { 16 };
    let (per_word, field, run) = (32 / bits, (1 << bits) - 1, u32::MAX >> (32 - width));
    let (mut ranks, mut total) = (Items::new(), 0u32);
    for word in 0..rounds.div_ceil(per_word) {
        let (first, mut counts) = (word * per_word, 0);
        for k in 0..per_word {
            if first + k < rounds {
                counts |= (marks & (run << ((first + k) * width))).count_ones() << (k * bits);
            }
        }
        // SAFETY: the whole warp is here.
        let (before, all) = unsafe { sum_scan(counts) };
        for k in 0..per_word {
            if first + k < rounds {
                // SAFETY: there are at most 32 rounds.
                unsafe { ranks.set(first + k, total.wrapping_add((before >> (k * bits)) & field)) };
                total = total.wrapping_add((all >> (k * bits)) & field);
            }
        }
    }
    (ranks, total)
}
