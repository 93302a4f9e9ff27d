//! The thread that finds a fault leaves it in the call's slot, and stops the call.

use super::*;
use crate::primitive::{ForEach, Judged, TryEach};
use scramjet_kernels::fault::Fault;
use scramjet_kernels::kernel::for_each;
use scramjet_kernels::range::{MapWrite, WriteWith};

// SAFETY: its steps are the job's, and one thread writes a job's output.
unsafe impl<J: OnGpu, F: Fn(J::Output) -> Option<Fault> + Plain> OnGpu for Judged<J, F> {
    type Tuning = J::Tuning;

    unsafe fn record<O: Write<Item = J::Output>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.record(steps, MapWrite::new(to, judging(self.1, steps.device.fault_slot)), tuning) }
    }
}

// SAFETY: a for-each evaluates each item once.
unsafe impl<R: Read<Item = Option<Fault>>> OnGpu for TryEach<R> {
    type Tuning = for_each::DefaultTuning;

    unsafe fn record<O: Write<Item = ()>, T: Tuning>(self, steps: &mut Recorder<impl Target>, to: O, tuning: T) {
        // SAFETY: the caller's promise, by which there is at most one fault.
        unsafe {
            let output = WriteWith::new(raising(steps.device.fault_slot));
            ForEach { len: self.len, input: self.input, output }.record(steps, to, tuning)
        }
    }
}

/// # Safety
/// The closure is called at most once, while the slot is live.
unsafe fn judging<T: Plain>(judge: impl Fn(T) -> Option<Fault> + Plain, slot: Address<u32>) -> impl Fn(T) -> T + Plain {
    move |output| {
        // SAFETY: the caller's promise.
        (unsafe { raising(slot) })(0, judge(output));
        output
    }
}

/// # Safety
/// The closure is given at most one fault, while the slot is live.
#[inline]
unsafe fn raising(slot: Address<u32>) -> impl Fn(usize, Option<Fault>) + Plain {
    // SAFETY: the caller's promise.
    move |_, fault| _ = fault.map(|fault| unsafe { fault.raise(slot.at(0).cast()) })
}
