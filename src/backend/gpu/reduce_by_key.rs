//! The fold of each run of equal keys, in one launch.

use super::{CRAMPED_THREADS, Call, LARGEST_FOLDED_ANYWHERE, OnGpu, is_cramped, scratch};
use crate::Result;
use crate::primitive::ReduceByKey;
use scramjet_kernels::Plain;
use scramjet_kernels::kernel::{Tuning, WithThreads, reduce_by_key};
use scramjet_kernels::range::{Read, Write};

impl<K, V, E, F, X, Y> OnGpu for ReduceByKey<K, V, E, F, X, Y>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
{
    type Tuning = reduce_by_key::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = usize>, T: Tuning>(
        self,
        call: &mut impl Call,
        count: O,
        tuning: T,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            if const { size_of::<V::Item>() > LARGEST_FOLDED_ANYWHERE } && is_cramped::<V::Item>(call) {
                self.launch(call, count, WithThreads::<T, CRAMPED_THREADS>(tuning))
            } else if const { reduce_by_key::ReduceByKey::<K, V, E, F, X, Y, O, T>::HAS_LARGE_PAIRS } {
                // A tile posts about twice the size of a value, which must stay under a hundredth of the tile's own.
                self.launch(call, count, WithThreads::<T, 256>(tuning))
            } else {
                self.launch(call, count, tuning)
            }
        }
    }
}

impl<K, V, E, F, X, Y> ReduceByKey<K, V, E, F, X, Y>
where
    K: Read,
    V: Read,
    E: Fn(K::Item, K::Item) -> bool + Plain,
    F: Fn(V::Item, V::Item) -> V::Item + Plain,
    X: Write<Item = K::Item>,
    Y: Write<Item = V::Item>,
{
    /// # Safety
    /// As for [`OnGpu::enqueue`].
    unsafe fn launch<O: Write<Item = usize>, T: Tuning>(self, call: &mut impl Call, count: O, tuning: T) -> Result<()> {
        let Self { runs, out_keys, out_values, room } = self;
        let tiles = reduce_by_key::ReduceByKey::<K, V, E, F, X, Y, O, T>::tiles(runs.len);
        let look_back = scratch::look_back(call, tiles, false)?;
        let kernel = reduce_by_key::ReduceByKey { runs, out_keys, out_values, room, look_back, count, tuning };
        // SAFETY: the job's conditions are the kernel's, and the look-back is made for its tiles.
        unsafe { call.launch(kernel, kernel.blocks(call.multiprocessors())) }
    }
}
