//! The primitives as steps for a device: scratch, and launches of kernels. `Cuda` and `Sim` run the same steps.
//!
//! Each primitive has a file of its name. They share `recorder`, `scratch`, `shortened`, `remakeable` and `by_indices`.

mod by_indices;
mod expand;
mod find;
mod flat_select;
mod fold;
mod for_each;
mod gather;
mod group;
mod histogram;
mod judged;
mod launch;
mod least;
mod merge;
mod merge_sort;
mod partition;
mod radix_sort;
mod recorder;
mod reduce;
mod reduce_by_key;
mod remakeable;
mod scan;
mod scratch;
mod search;
mod segmented;
mod segmented_sort;
mod select;
mod set_operation;
mod shortened;
mod surveyed;
#[cfg(test)]
mod tests;
mod three_way;

pub use recorder::{
    DeviceInfo, LASTING_ZEROS, MOST_ALREADY_ZEROED, Recorder, ScratchSource, Step, StepList, Target, scratch_bytes,
};
pub use scratch::columns;
pub use surveyed::OnGpuAtOnce;

use crate::primitive::Job;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::kernel::Tuning;
use scramjet_kernels::range::{Address, Memory, Read, StoredLen, Write};
use scramjet_kernels::{Operator, Plain, Relation};
pub use shortened::OnGpuRemade;
use shortened::{Limit, OnGpuUpTo, Whole, on_gpu_remade, on_gpu_up_to};

/// Merges and sorts keep items of up to this many bytes in shared memory. Larger ones go by their indices.
pub const LARGEST_STAGED: usize = 64;

/// A block that folds with a look-back keeps a value for each of its eight warps in shared memory, and two more. Values
/// of up to this many bytes leave room for that on any GPU.
const LARGEST_FOLDED_ANYWHERE: usize = 6 << 10;
/// The size of such a block where they do not.
const CRAMPED_THREADS: usize = 128;

/// Whether the device lacks the shared memory for those ten values, and the few words that go with them.
fn is_cramped<T>(device: DeviceInfo) -> bool {
    11 * size_of::<T>() > device.shared_bytes
}

/// A job as kernels.
///
/// # Safety
/// Where the conditions of the job hold, its steps do what the job states, and touch no other memory.
pub unsafe trait OnGpu: Job {
    /// The tuning of the job's main kernel.
    type Tuning: Tuning;

    /// Writes the job's steps. Its output goes to index 0 of `to`, unless it is `()`.
    ///
    /// # Safety
    /// If the steps are run, the conditions of the job hold meanwhile, and index 0 of `to` is live.
    unsafe fn record<O: Write<Item = Self::Output>, T: Tuning>(
        self,
        steps: &mut Recorder<impl Target>,
        to: O,
        tuning: T,
    );
}
