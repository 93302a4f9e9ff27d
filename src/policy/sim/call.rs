//! One call in the simulator. Each launch runs to its end at once.

use super::machine::{MULTIPROCESSORS, Machine};
use crate::backend::Storage;
use crate::backend::gpu::{DeviceInfo, OnGpu, ScratchSource, Step, StepList, Target};
use crate::base::{Place, limits};
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::fault::Fault;
use scramjet_kernels::range::{Address, Write};
use scramjet_sim::{Launch, LaunchError};

/// Kernels as they are compiled for the CPU.
pub struct Native;

impl Target for Native {
    /// What runs the kernel at an address, and its name.
    type Code = (unsafe fn(*const u8, Launch) -> Result<(), LaunchError>, &'static str);

    fn code<K: Kernel>() -> Self::Code {
        // SAFETY: `simulate` passes the bytes of a `K` whose conditions hold.
        let run =
            |kernel: *const u8, launch| unsafe { scramjet_sim::launch(&kernel.cast::<K>().read_unaligned(), launch) };
        (run, core::any::type_name::<K>())
    }
}

pub struct SimCall<'a> {
    machine: &'a Machine,
    scratch: Vec<(NonNull<u8>, Layout)>,
}

impl<'a> SimCall<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        Self { machine, scratch: Vec::new() }
    }

    /// Memory that lasts as long as the call.
    pub fn scratch(&mut self, layout: Layout) -> Result<*mut u8> {
        let first = self.machine.allocate(layout)?;
        self.scratch.push((first, layout));
        Ok(first.as_ptr())
    }

    /// # Safety
    /// The conditions of the job hold, and index 0 of `result` is live.
    pub unsafe fn run<J: OnGpu>(&mut self, job: J, result: impl Write<Item = J::Output>) -> Result<()> {
        let (fault, shared_bytes) = (self.scratch(Layout::new::<Fault>())?.cast::<Fault>(), self.machine.shared_bytes);
        let device =
            DeviceInfo { multiprocessors: MULTIPROCESSORS, shared_bytes, fault_slot: Address::new(fault.cast()) };
        let mut steps = StepList::default();
        steps.record(job, result, device, ScratchSource::Policy(&mut |layout| self.scratch(layout)))?;
        // SAFETY: the caller's promise. The fault slot is scratch of this call.
        unsafe {
            fault.write(Fault::NONE);
            limits::explain(self.simulate(&steps), fault.read())
        }
    }

    /// An error ends the call, so that no kernel runs after a panic.
    ///
    /// # Safety
    /// The conditions of the recorded job hold.
    unsafe fn simulate(&self, steps: &StepList<Native>) -> Result<()> {
        steps.iter().try_for_each(|step| match *step {
            Step::Allocate(_) => Ok(()),
            Step::Zero { first, bytes } => {
                // SAFETY: the caller's promise.
                unsafe { first.write_bytes(0, bytes) };
                Ok(())
            }
            Step::Launch { code: (run, name), needs, blocks, kernel } => {
                let launch = self.machine.launch(needs.geometry(blocks as u32), Place::SIM);
                // SAFETY: the caller's promise.
                judge(self.machine, unsafe { run(steps.kernel(kernel), launch) }, name)
            }
        })
    }
}

/// The error for how a launch ended, or for what it did to the guard zones.
pub fn judge(machine: &Machine, outcome: Result<(), LaunchError>, kernel: &'static str) -> Result<()> {
    let seed = machine.seed;
    if let Some(bytes) = machine.take_damage() {
        let reason = format!("it wrote outside an allocation of {bytes} bytes");
        return Err(Error::CheckFailed { reason, kernel, seed });
    }
    outcome.map_err(|failure| limits::launch_error(failure, kernel, seed))
}

impl Drop for SimCall<'_> {
    fn drop(&mut self) {
        for &(first, layout) in &self.scratch {
            // SAFETY: `scratch` allocated it, and it lasts only as long as the call.
            unsafe { self.machine.free(first, layout) }
        }
    }
}
