//! The set operations: one launch splits the input into tiles, and one works on them.

use super::merge::{index_output, index_sides, split};
use super::*;
use crate::primitive::SetOperation;
use scramjet_kernels::kernel::select::Outlet;
use scramjet_kernels::kernel::{SetRule, Sides, set_operation};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[A, B, F: Relation<W::Item>, W: Write, K: SetRule] SetOperation<A, B, F, W, K>
    where [A: Read<Item = W::Item>, B: Read<Item = W::Item>] {
        type Tuning = set_operation::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, result, tuning) {
            let Self { sides, output, room, rule } = self;
            // SAFETY: the job's conditions are the kernels'.
            unsafe {
                if const { size_of::<W::Item>() <= LARGEST_STAGED } {
                    launch_set(limit, steps, sides, Outlet { output, room }, rule, result, tuning)
                } else {
                    let outlet = Outlet { output: index_output(sides, output), room };
                    launch_set(limit, steps, index_sides(sides), outlet, rule, result, tuning)
                }
            }
        }
    }
}

/// # Safety
/// The conditions of a `SetOperation` hold, and index 0 of `count` is live.
unsafe fn launch_set<A, B, F, W, K, C, T>(
    limit: impl Limit<[StoredLen; 2]>,
    steps: &mut Recorder<impl Target>,
    sides: Sides<A, B, F>,
    outlet: Outlet<W>,
    rule: K,
    count: C,
    tuning: T,
) where
    A: Read<Item = W::Item>,
    B: Read<Item = W::Item>,
    F: Relation<W::Item>,
    W: Write,
    K: SetRule,
    C: Write<Item = usize>,
    T: Tuning,
{
    let tile_len = set_operation::SetOperation::<A, B, F, W, C, K, T>::TILE_LEN;
    // SAFETY: the caller's promise, and the splits and the look-back are made for its tiles.
    unsafe {
        let (splits, tiles) = split::<A, B, F, true>(limit, steps, sides, tile_len);
        let look_back = steps.look_back(tiles, false);
        let kernel = set_operation::SetOperation { sides, splits, outlet, look_back, count, rule, tuning };
        limit.launch(steps, kernel, kernel.blocks(steps.device.multiprocessors))
    }
}
