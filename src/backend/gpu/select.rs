//! Selection and partition, which share a kernel.

use super::{Call, OnGpu, scratch};
use crate::Result;
use crate::primitive::{Partition, Select};
use core::marker::PhantomData;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::kernel::select::{self, Outlet};
use scramjet_kernels::range::{Discard, Flagged, Map, Read, Write};

impl<R: Read<Item = Flagged<W::Item>>, W: Write> OnGpu for Select<R, W> {
    type Tuning = select::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = usize>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let outlets =
            (Outlet { output: self.output, room: self.room }, Outlet { output: Discard(PhantomData), room: 0 });
        // SAFETY: the job's conditions are the kernel's.
        unsafe { launch::<_, _, _, _, _, false>(call, self.len, self.input, outlets, self.in_place, result, tuning) }
    }
}

impl<R: Read<Item = (bool, Y::Item)>, Y: Write, N: Write<Item = Y::Item>> OnGpu for Partition<R, Y, N> {
    type Tuning = select::DefaultTuning;

    unsafe fn enqueue_tuned<O: Write<Item = usize>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        let outlets =
            (Outlet { output: self.yes, room: self.yes_room }, Outlet { output: self.no, room: self.no_room });
        // SAFETY: the job's conditions are the kernel's, and every choice has a value.
        unsafe {
            launch::<_, _, _, _, _, true>(call, self.len, Map(self.input, choice), outlets, false, result, tuning)
        }
    }
}

fn choice<T: Copy>((keep, value): (bool, T)) -> Flagged<T> {
    Flagged::new(keep, value)
}

unsafe fn launch<R, Y, N, C, T, const BOTH: bool>(
    call: &mut impl Call,
    len: usize,
    input: R,
    (yes, no): (Outlet<Y>, Outlet<N>),
    in_place: bool,
    count: C,
    tuning: T,
) -> Result<()>
where
    R: Read<Item = Flagged<Y::Item>>,
    Y: Write,
    N: Write<Item = Y::Item>,
    C: Write<Item = usize>,
    T: Tuning,
{
    let tiles = select::Select::<R, Y, N, C, T, BOTH>::tiles(len);
    let look_back = scratch::look_back(call, tiles, in_place)?;
    let kernel = select::Select::<R, Y, N, C, T, BOTH> { len, input, yes, no, in_place, look_back, count, tuning };
    // SAFETY: the caller's promise, and the look-back is made for its tiles.
    unsafe { call.launch(kernel, kernel.blocks(call.multiprocessors())) }
}
