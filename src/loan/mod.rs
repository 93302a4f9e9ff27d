//! Jobs that work in scratch which the caller lends, and how much they need. Plans are built on this.

mod budget;

pub use budget::{Budget, device_scratch};

use crate::Result;
use crate::backend::cpu::{Cores, CpuScratch, OnCpu};
use crate::backend::gpu::{Call, OnGpu};
use crate::base::Arena;
use crate::base::limits::scratch_layout;
use crate::primitive::Job;
use core::alloc::Layout;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::{Address, Write};

/// A budget is for grids as large as a GPU with this many multiprocessors gets. A larger GPU gets the same.
const MOST_MULTIPROCESSORS: usize = 512;

/// A job that takes all of its scratch from `bytes` bytes at `first`.
///
/// To the job's conditions it adds one: that memory is in the policy's place, and nothing else uses it meanwhile.
#[derive(Clone, Copy)]
pub struct Lent<J> {
    pub job: J,
    pub first: Address<u8>,
    pub bytes: usize,
}

impl<J> Lent<J> {
    fn arena(&self) -> Arena {
        Arena::new(self.first.at(0), self.bytes)
    }
}

impl<J: Job> Job for Lent<J> {
    type Output = J::Output;
}

// SAFETY: it is the same job.
unsafe impl<J: OnCpu> OnCpu for Lent<J> {
    unsafe fn run(self, cores: Cores, _: &mut CpuScratch) -> Result<J::Output> {
        // SAFETY: the caller's promise.
        unsafe { self.job.run(cores, &mut CpuScratch::lent(self.arena())) }
    }
}

impl<J: OnGpu> OnGpu for Lent<J> {
    type Tuning = J::Tuning;

    unsafe fn enqueue_tuned<O: Write<Item = J::Output>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.job.enqueue_tuned(&mut LentCall { call, arena: self.arena() }, result, tuning) }
    }
}

/// A call whose scratch is the arena.
struct LentCall<'a, C> {
    call: &'a mut C,
    arena: Arena,
}

impl<C: Call> Call for LentCall<'_, C> {
    fn multiprocessors(&self) -> usize {
        self.call.multiprocessors().min(MOST_MULTIPROCESSORS)
    }

    fn shared_bytes(&self) -> usize {
        self.call.shared_bytes()
    }

    fn scratch(&mut self, item: Layout, len: usize) -> Result<*mut u8> {
        // `Auto` rehearses a job even when it will run on the host, in scratch that was sized for the host.
        if C::IS_REHEARSAL { self.call.scratch(item, len) } else { self.arena.lend(scratch_layout(item, len)?) }
    }

    unsafe fn zero(&mut self, first: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the arena lasts as long as scratch of the inner call would.
        unsafe { self.call.zero(first, bytes) }
    }

    fn fault_slot(&self) -> Address<u32> {
        self.call.fault_slot()
    }

    unsafe fn launch<K: Kernel>(&mut self, kernel: K, blocks: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.call.launch(kernel, blocks) }
    }
}
