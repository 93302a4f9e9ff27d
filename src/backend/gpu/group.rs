//! Grouping: a launch in which each block folds a part in shared memory, and a selection that closes the gaps.

use super::*;
use crate::Ordered;
use crate::primitive::{Group, Select};
use scramjet_kernels::kernel::{group, select};
use scramjet_kernels::range::{Counting, Flagged, Map, MapWrite, Zip};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = Flagged<(K, V)>>, K: Ordered, V: Plain, F: Operator<V>> OnGpu for Group<R, K, V, F> {
    type Tuning = group::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let Self { len, input, op, keys, values, room } = self;
        let blocks =
            if len == 0 { 0 } else { group::Group::<R, K, V, F, T>::blocks(len, steps.device.multiprocessors) };
        let capacity = group::Group::<R, K, V, F, T>::CAPACITY;
        let groups = columns(blocks * capacity, |item, len| steps.scratch(item, len));
        let (counts, overflowed) = (Memory(steps.uninit(blocks)), steps.zeroed(1));
        // SAFETY: the job's conditions are the kernel's, and the scratch is sized for this grid. The kernel fills each
        // block's count, and that many of its slots.
        unsafe {
            steps.launch(group::Group { len, input, op, groups, counts, overflowed, tuning }, blocks);
            let (input, output) = (Map(Counting(0), filled(groups, counts, capacity)), Zip((keys, values)));
            let count = MapWrite::new(result, unless_set(Memory(overflowed)));
            Select { len: blocks * capacity, input, output, room, in_place: false }.record(
                steps,
                count,
                select::DefaultTuning,
            )
        }
    }
}

/// The group in a slot, if its block has filled that slot.
///
/// # Safety
/// The closure is only called with slots, once the blocks have ended.
unsafe fn filled<G: Read>(groups: G, counts: Memory<u32>, capacity: usize) -> impl Fn(u32) -> Flagged<G::Item> + Plain {
    let capacity = capacity as u32;
    // SAFETY: the caller's promise.
    move |slot| unsafe {
        Flagged::lazy(slot % capacity < counts.get((slot / capacity) as usize), || groups.get(slot as usize))
    }
}

/// A count, or `usize::MAX` if the word is set.
///
/// # Safety
/// The closure is only called while the word is live, and nothing writes it.
unsafe fn unless_set(word: Memory<u32>) -> impl Fn(usize) -> usize + Plain {
    // SAFETY: the caller's promise.
    move |count| if unsafe { word.get(0) } == 0 { count } else { usize::MAX }
}
