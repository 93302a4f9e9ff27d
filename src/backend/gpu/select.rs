//! Selection, in one launch.

use super::*;
use crate::primitive::Select;
use core::marker::PhantomData;
use scramjet_kernels::kernel::select::{self, ForLookups, Outlet};
use scramjet_kernels::range::{Discard, Flagged};

// SAFETY: each launch says why its kernel's conditions hold.
on_gpu_up_to! {
    unsafe impl[R, W: Write] Select<R, W> where [R: Read<Item = Flagged<W::Item>>] {
        type Tuning = select::DefaultTuning;

        fn record_up_to<O, T>(self, limit, steps, result, tuning) {
            let Self { len, input, output, room, in_place } = self;
            let outlets = (Outlet { output, room }, Outlet { output: Discard(PhantomData), room: 0 });
            // SAFETY: the job's conditions are the kernel's.
            unsafe {
                if const { R::IS_NESTED && R::FOOTPRINT.stored == 0 && size_of::<W::Item>() <= 16 } {
                    launch::<_, _, _, _, _, false>(steps, (len, limit), input, outlets, in_place, result, ForLookups)
                } else {
                    launch::<_, _, _, _, _, false>(steps, (len, limit), input, outlets, in_place, result, tuning)
                }
            }
        }
    }
}

/// # Safety
/// The conditions of a `Select` hold. With `BOTH`, an item that is not kept has a value too.
pub(super) unsafe fn launch<R, Y, N, C, T, const BOTH: bool>(
    steps: &mut Recorder<impl Target>,
    (len, limit): (usize, impl Limit<StoredLen>),
    input: R,
    (yes, no): (Outlet<Y>, Outlet<N>),
    in_place: bool,
    count: C,
    tuning: T,
) where
    R: Read<Item = Flagged<Y::Item>>,
    Y: Write,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    let tiles = limit.tiles(select::Select::<R, Y, N, C, T, BOTH>::tiles(len));
    let look_back = steps.look_back(tiles, in_place);
    let kernel = select::Select::<R, Y, N, C, T, BOTH> { len, input, yes, no, in_place, look_back, count, tuning };
    // SAFETY: the caller's promise, and the look-back is made for its tiles.
    unsafe { limit.launch(steps, kernel, kernel.blocks(steps.device.multiprocessors)) }
}
