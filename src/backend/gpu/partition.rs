//! Partition, by the kernel of selection.

use super::select::launch;
use super::*;
use crate::primitive::Partition;
use scramjet_kernels::kernel::select::{self, Outlet};
use scramjet_kernels::range::{Flagged, Map};

// SAFETY: each launch says why its kernel's conditions hold.
unsafe impl<R: Read<Item = (bool, Y::Item)>, Y: Write, N: Write<Item = Y::Item>> OnGpu for Partition<R, Y, N> {
    type Tuning = select::DefaultTuning;

    unsafe fn record<O: Write<Item = usize>, T: Tuning>(self, steps: &mut Recorder<impl Target>, result: O, tuning: T) {
        let outlets =
            (Outlet { output: self.yes, room: self.yes_room }, Outlet { output: self.no, room: self.no_room });
        // SAFETY: the job's conditions are the kernel's, and every item has a value.
        unsafe {
            launch::<_, _, _, _, _, true>(
                steps,
                (self.len, Whole),
                Map(self.input, flagged),
                outlets,
                false,
                result,
                tuning,
            )
        }
    }
}

fn flagged<T: Copy>((keep, value): (bool, T)) -> Flagged<T> {
    Flagged::new(keep, value)
}
