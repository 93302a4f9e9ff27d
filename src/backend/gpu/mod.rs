//! The primitives as launches of kernels. `Cuda` and `Sim` share them, and differ only in their [`Call`].

mod by_indices;
mod histogram;
mod merge;
mod merge_sort;
mod radix_sort;
mod reduce_by_key;
mod rehearsal;
mod scratch;
mod search;
mod segmented;
mod segmented_sort;
mod select;
mod stream;
#[cfg(test)]
mod tests;

pub use rehearsal::{Fits, rehearse};

use crate::Result;
use crate::primitive::Job;
use core::alloc::Layout;
use scramjet_kernels::entry::Kernel;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::{Address, Write};

/// Merges and sorts keep items of up to this many bytes in shared memory. Larger ones go by their indices.
const LARGEST_STAGED: usize = 64;

/// A block that folds with a look-back keeps a value for each of its eight warps in shared memory, and two more. Values
/// of up to this many bytes leave room for that on any GPU.
const LARGEST_FOLDED_ANYWHERE: usize = 6 << 10;
/// The size of such a block where they do not.
const CRAMPED_THREADS: usize = 128;

/// Whether the device lacks the shared memory for those ten values, and the few words that go with them.
fn is_cramped<T>(call: &impl Call) -> bool {
    11 * size_of::<T>() > call.shared_bytes()
}

/// A job as kernels.
pub trait OnGpu: Job {
    /// The tuning of the job's main kernel.
    type Tuning: Tuning;

    /// Puts the work on the call's stream, without waiting. The job's output goes to index 0 of `result`, unless it
    /// is `()`. All scratch is taken before the first launch that changes the job's ranges.
    ///
    /// # Safety
    /// The conditions of the job hold until the stream has finished, and index 0 of `result` is live.
    unsafe fn enqueue<W: Write<Item = Self::Output>>(self, call: &mut impl Call, result: W) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.enqueue_tuned(call, result, Self::Tuning::default()) }
    }

    /// As [`enqueue`](Self::enqueue), with any tuning.
    ///
    /// # Safety
    /// As for `enqueue`.
    unsafe fn enqueue_tuned<O: Write<Item = Self::Output>, T: Tuning>(
        self,
        call: &mut impl Call,
        result: O,
        tuning: T,
    ) -> Result<()>;
}

/// Makes kernels ready, or finds that they cannot be.
pub trait Loader {
    /// Makes `K` ready to launch.
    fn load<K: Kernel>(&self) -> Result<()>;

    /// The most shared memory that a block can have where the kernels will run.
    fn shared_bytes(&self) -> usize;
}

/// One call of an algorithm on a device: a stream, scratch memory that lasts as long as the call, and error slots.
pub trait Call {
    /// Whether nothing is really allocated or launched.
    const IS_REHEARSAL: bool = false;

    /// How many multiprocessors the device has.
    fn multiprocessors(&self) -> usize;

    /// The most shared memory that a block can have.
    fn shared_bytes(&self) -> usize;

    /// Device memory for `len` items of layout `item`, not initialised, and aligned to at least 256 bytes.
    fn scratch(&mut self, item: Layout, len: usize) -> Result<*mut u8>;

    /// Enqueues the zeroing of device memory.
    ///
    /// # Safety
    /// The bytes are scratch of this call, or slots of the job's output for which zero is an item.
    unsafe fn zero(&mut self, first: *mut u8, bytes: usize) -> Result<()>;

    /// Where a kernel stores the code of a `KernelFault`. The call then fails with the error for it.
    fn fault_slot(&self) -> Address<u32>;

    /// Enqueues a grid of `blocks` blocks: at least one. More than a grid can have is an error.
    ///
    /// # Safety
    /// The conditions on the kernel's fields hold for this grid.
    unsafe fn launch<K: Kernel>(&mut self, kernel: K, blocks: usize) -> Result<()>;
}
