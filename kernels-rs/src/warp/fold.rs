//! Folds across a warp. They keep order, and the operator sees only folds of adjacent, real values.

use super::{shuffle, shuffle_down, shuffle_up};
use crate::thread::{Flagged, Items, LANES, intrinsics, lane};
use core::mem::MaybeUninit;

const STEPS: u32 = LANES.ilog2();

/// In lane 0, the fold of the first `lanes` lanes.
///
/// # Safety
/// The whole warp calls it with the same `lanes`, and those lanes' values are initialised.
#[inline]
pub unsafe fn reduce<T: Copy>(mut value: MaybeUninit<T>, lanes: usize, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
    let lane = lane() as u32;
    for step in 0..STEPS {
        // SAFETY: the whole warp is here; both lanes are below `lanes`.
        unsafe {
            let later = shuffle_down(value, 1 << step);
            if lane + (1 << step) < lanes as u32 {
                value.write(op(value.assume_init(), later.assume_init()));
            }
        }
    }
    value
}

/// In lane 0, the fold of `rounds` values from each lane, round after round and within a round lane after lane.
///
/// In each step lanes pair up: one takes over the even rounds of both, and the other the odd ones. That halves the
/// rounds that a lane holds, so all rounds together cost little more than a shuffle each.
///
/// # Safety
/// The whole warp calls it, with the same `rounds`: a constant power of two, up to 32. That many slots are filled.
#[inline]
pub unsafe fn reduce_rounds<T: Copy>(mut values: Items<T>, rounds: usize, op: impl Fn(T, T) -> T) -> MaybeUninit<T> {
    let (lane, splits) = (lane(), rounds.ilog2());
    // SAFETY: the whole warp is here, and every lane has a value at every step.
    unsafe {
        for step in 0..splits {
            let is_later = intrinsics::opaque_flag(lane & (1 << step) != 0);
            for k in 0..rounds / 2 {
                if k < rounds >> (step + 1) {
                    let (even, odd) = (values.get(2 * k), values.get(2 * k + 1));
                    let given = MaybeUninit::new(if is_later { even } else { odd });
                    let taken = shuffle(given, lane ^ (1 << step)).assume_init();
                    values.set(k, op(if is_later { taken } else { even }, if is_later { odd } else { taken }));
                }
            }
        }
        // A lane now has round `lane % rounds` of its group of `rounds` lanes. The groups come next, and then the rounds.
        let mut value = values.get(0);
        for step in 0..STEPS {
            let (distance, lanes) =
                if splits + step < STEPS { (rounds << step, LANES) } else { (1 << (splits + step - STEPS), rounds) };
            let later = shuffle_down(MaybeUninit::new(value), distance).assume_init();
            if lane + distance < lanes {
                value = op(value, later);
            }
        }
        MaybeUninit::new(value)
    }
}

/// In the first lane of each set of `peers` that has a value, the fold of that set's values. Other lanes get none.
///
/// In each step every other lane of a set takes over the value of the next, so the largest set decides the steps.
///
/// # Safety
/// The whole warp calls it. The sets are disjoint, and each lane is in its own.
#[inline]
pub unsafe fn reduce_peers<T: Copy>(value: Flagged<T>, peers: u32, op: impl Fn(T, T) -> T) -> Flagged<T> {
    let (below, mut holds, mut value) = ((1u32 << lane()).wrapping_sub(1), value.is_kept(), value.value());
    // SAFETY: the whole warp is here, and the lanes of `holders` have values.
    unsafe {
        let mut holders = peers & intrinsics::ballot(holds);
        while intrinsics::ballot(intrinsics::opaque_flag(holds & (holders & below != 0))) != 0 {
            let later = holders & (!below << 1);
            let taken = shuffle(value, (later | 1 << (LANES - 1)).trailing_zeros() as usize);
            holds &= (holders & below).count_ones() & 1 == 0;
            if holds & (later != 0) {
                value.write(op(value.assume_init(), taken.assume_init()));
            }
            holders &= intrinsics::ballot(intrinsics::opaque_flag(holds));
        }
        Flagged::from_parts(holds, value)
    }
}

/// In each `live` lane, the fold of all lanes up to and including it. Fewer `lanes` take fewer steps.
///
/// # Safety
/// The whole warp calls it. The live lanes come first, there are at most `lanes`, and their values are initialised.
#[inline]
pub unsafe fn scan<T: Copy>(
    lanes: usize,
    mut value: MaybeUninit<T>,
    live: bool,
    op: impl Fn(T, T) -> T,
) -> MaybeUninit<T> {
    let lane = lane() as u32;
    for step in 0..lanes.next_power_of_two().ilog2() {
        // SAFETY: the whole warp is here; a lane below a live one is live.
        unsafe {
            let earlier = shuffle_up(value, 1 << step);
            if live && lane >= 1 << step {
                value.write(op(earlier.assume_init(), value.assume_init()));
            }
        }
    }
    value
}

/// The sum of the lanes before this one, and the sum of all.
///
/// # Safety
/// The whole warp calls it.
#[inline]
pub unsafe fn sum_scan(value: u32) -> (u32, u32) {
    // SAFETY: the whole warp is here, and every lane is live.
    unsafe {
        let through = scan(LANES, MaybeUninit::new(value), true, u32::wrapping_add).assume_init();
        (through.wrapping_sub(value), intrinsics::shuffle(through, LANES as u32 - 1))
    }
}
