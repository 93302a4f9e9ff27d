//! Selection, in one launch.

use super::*;
use crate::primitive::Select;
use core::marker::PhantomData;
use scramjet_kernels::kernel::select::{self, Outlet};
use scramjet_kernels::range::{Discard, Flagged};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = Flagged<W::Item>>, W: Write> OnGpu for Select<R, W> {
    type Tuning = select::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let outlets =
            (Outlet { output: self.output, room: self.room }, Outlet { output: Discard(PhantomData), room: 0 });
        // SAFETY: the job's conditions are the kernel's.
        unsafe { launch::<_, _, _, _, _, false>(steps, self.len, self.input, outlets, self.in_place, result, tuning) }
    }
}

/// # Safety
/// The conditions of a `Select` hold. With `BOTH`, an item that is not kept has a value too.
pub(super) unsafe fn launch<R, Y, N, C, T, const BOTH: bool>(
    steps: &mut Recorder<impl Target>,
    len: usize,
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
    let tiles = select::Select::<R, Y, N, C, T, BOTH>::tiles(len);
    let look_back = steps.look_back(tiles, in_place);
    let kernel = select::Select::<R, Y, N, C, T, BOTH> { len, input, yes, no, in_place, look_back, count, tuning };
    // SAFETY: the caller's promise, and the look-back is made for its tiles.
    unsafe { steps.launch(kernel, kernel.blocks(steps.device.multiprocessors)) }
}
