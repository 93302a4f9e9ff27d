//! The fold of each run of equal keys, in one launch.

use super::*;
use crate::primitive::ReduceByKey;
use scramjet_kernels::kernel::{WithThreads, reduce_by_key};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[K: Read, V: Read, E: Relation<K::Item>, F: Operator<V::Item>, X, Y] ReduceByKey<K, V, E, F, X, Y>
    where [X: Write<Item = K::Item>, Y: Write<Item = V::Item>] {
        type Tuning = reduce_by_key::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, count, tuning) {
            // SAFETY: the caller's promise.
            unsafe {
                if const { size_of::<V::Item>() > LARGEST_FOLDED_ANYWHERE } && is_cramped::<V::Item>(steps.device) {
                    self.launch(limit, steps, count, WithThreads::<T, CRAMPED_THREADS>(tuning))
                } else if const { reduce_by_key::ReduceByKey::<K, V, E, F, X, Y, O, T>::HAS_LARGE_PAIRS } {
                    // A tile posts about twice the size of a value, which must stay under a hundredth of the tile's own.
                    self.launch(limit, steps, count, WithThreads::<T, 256>(tuning))
                } else {
                    self.launch(limit, steps, count, tuning)
                }
            }
        }
    }
}

impl<K, V, E, F, X, Y> ReduceByKey<K, V, E, F, X, Y>
where
    K: Read,
    V: Read,
    E: Relation<K::Item>,
    F: Operator<V::Item>,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
{
    /// # Safety
    /// As for [`OnGpu::record`].
    unsafe fn launch<O: Write<Item = usize>, T: Tuning>(
        self,
        limit: impl Limit<StoredLen>,
        steps: &mut Recorder<impl Target>,
        count: O,
        tuning: T,
    ) {
        let Self { runs, out_keys, out_values, room } = self;
        let tiles = reduce_by_key::ReduceByKey::<K, V, E, F, X, Y, O, T>::tiles(runs.len);
        let look_back = steps.look_back(tiles, false);
        let kernel = reduce_by_key::ReduceByKey { runs, out_keys, out_values, room, look_back, count, tuning };
        // SAFETY: the job's conditions are the kernel's, and the look-back is made for its tiles.
        unsafe { limit.launch(steps, kernel, kernel.blocks(steps.device.multiprocessors)) }
    }
}
