//! One call in the simulator. Each launch runs to its end at once.

use super::machine::Machine;
use crate::backend::Storage;
use crate::backend::gpu::Call;
use crate::base::Place;
use crate::base::limits::{self, Needs};
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::range::Address;
use scramjet_sim::{Launch, LaunchError, Panic};

/// So few that a short input already gives each block of a persistent kernel several tiles.
const MULTIPROCESSORS: usize = 2;

pub struct SimCall<'a> {
    machine: &'a Machine,
    scratch: Vec<(NonNull<u8>, Layout)>,
    fault: *mut u32,
}

impl<'a> SimCall<'a> {
    pub fn begin(machine: &'a Machine) -> Result<Self> {
        let mut call = Self { machine, scratch: Vec::new(), fault: core::ptr::null_mut() };
        call.fault = call.scratch(Layout::new::<u32>(), 1)?.cast();
        // SAFETY: it is fresh scratch of that type.
        unsafe { call.fault.write(0) };
        Ok(call)
    }

    /// Reports the fault that a kernel has left, if any.
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the slot is scratch of this call, and no kernel is running.
        limits::check_fault(unsafe { self.fault.read() })
    }

    fn prepare(&self, needs: Needs, blocks: usize) -> Result<Launch> {
        needs.check(self.machine.shared_bytes)?;
        Ok(Launch { blocks: limits::grid(blocks)?, place: Place::SIM.code(), seed: self.machine.next_seed() })
    }

    /// An error ends the call, so that no kernel runs after a panic.
    fn judge(&self, outcome: Result<(), LaunchError>, kernel: &'static str) -> Result<()> {
        let seed = self.machine.seed;
        if let Some(bytes) = self.machine.take_damage() {
            let reason = format!("it wrote outside an allocation of {bytes} bytes");
            return Err(Error::CheckFailed { reason, kernel, seed });
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(LaunchError::Panic(Panic { file, line, column, message })) => {
                Err(Error::Panicked { file, line, column, message })
            }
            Err(LaunchError::OutOfMemory { bytes }) => Err(Error::OutOfMemory { bytes }),
            Err(failure) => Err(Error::CheckFailed { reason: failure.to_string(), kernel, seed }),
        }
    }
}

impl Call for SimCall<'_> {
    fn multiprocessors(&self) -> usize {
        MULTIPROCESSORS
    }

    fn shared_bytes(&self) -> usize {
        self.machine.shared_bytes
    }

    fn scratch(&mut self, item: Layout, len: usize) -> Result<*mut u8> {
        let layout = limits::scratch_layout(item, len)?;
        let first = self.machine.allocate(layout)?;
        self.scratch.push((first, layout));
        Ok(first.as_ptr())
    }

    unsafe fn zero(&mut self, first: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { first.write_bytes(0, bytes) };
        Ok(())
    }

    fn fault_slot(&self) -> Address<u32> {
        Address::new(self.fault)
    }

    unsafe fn launch<K: Kernel>(&mut self, kernel: K, blocks: usize) -> Result<()> {
        let launch = self.prepare(Needs::of::<K>(), blocks)?;
        // SAFETY: the caller's promise.
        let outcome = unsafe { scramjet_sim::launch(&kernel, launch) };
        self.judge(outcome, core::any::type_name::<K>())
    }
}

impl Drop for SimCall<'_> {
    fn drop(&mut self) {
        for &(first, layout) in &self.scratch {
            // SAFETY: `scratch` allocated it, and it lasts only as long as the call.
            unsafe { self.machine.free(first, layout) }
        }
    }
}
