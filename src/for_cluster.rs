//! What `scramjet-cluster` needs beyond the API: to move the bytes of vectors, and to finish sums that ranks have
//! begun.

pub use crate::algorithm::reproducible_sum::{PartialSum, total_of_partial_sums};
pub use crate::base::combinator::first_of_pair;
pub use crate::base::splits::{narrow, samples};
pub use crate::iter::grouped::tie;
pub use crate::iter::reduce::last_max;
pub use scramjet_kernels::order::{hash, scaled};

use crate::iter::Arithmetic;
use crate::policy::Backend;
use crate::range::sealed::{Access, ToRaw};
use crate::{Auto, Float, Input, Plain, Policy, Result, Space, Vector, View};

/// What some of the items add to a [`reproducible_sum`](crate::reproducible_sum).
pub fn partial_sum<P: Policy, T: Float>(on: &P, input: impl Input<P::Space, Item = T>) -> Result<PartialSum> {
    crate::algorithm::reproducible_sum::partial_sum(on, input.into_range())
}

/// The addition of a chain's `sum`.
pub fn plus<T: Arithmetic>(a: T, b: T) -> T {
    T::plus(a, b)
}

/// Waits for all of a policy's work, and reports a failure that no call has.
pub fn finish(on: &impl Policy) -> Result<()> {
    on.storage().finish()
}

/// Refuses a view that the policy cannot reach.
pub fn check_place<P: Policy, T: Plain>(on: &P, items: View<T, P::Space>) -> Result<()> {
    ToRaw::raw_parts(&items, Access::From(on.place()))?;
    Ok(())
}

/// Whether two policies work in the same memory, if their queues are left aside.
pub fn share_memory(a: &Auto, b: &Auto) -> bool {
    a.storage().machine() == b.storage().machine()
}

/// Copies bytes from the memory of one policy to that of another, and waits.
///
/// # Safety
/// Both sides are valid for `bytes`, and do not overlap. No other work uses them.
pub unsafe fn copy_bytes(
    (target, to): (&Auto, *mut u8),
    (source, from): (&Auto, *const u8),
    bytes: usize,
) -> Result<()> {
    let (target, source) = (target.storage(), source.storage());
    // SAFETY: the caller's promise. Memory that is not a GPU's is the host's, and the driver copies between any two
    // GPUs.
    unsafe {
        match (target.stream(), source.stream()) {
            _ if bytes == 0 => Ok(()),
            (Some(stream), Some(_)) => stream.copy(&stream.gpu.enter()?, to, from, bytes),
            (Some(stream), None) => stream.upload(&stream.gpu.enter()?, to, from, bytes),
            (None, Some(stream)) => stream.download(&stream.gpu.enter()?, to, from, bytes),
            (None, None) => {
                to.copy_from_nonoverlapping(from, bytes);
                Ok(())
            }
        }
    }
}

/// Makes a vector as long as its capacity.
///
/// # Safety
/// It is empty, and all its slots have been written.
pub unsafe fn assume_full<T: Plain, S: Space>(items: &mut Vector<T, S>) {
    // SAFETY: the caller's promise.
    unsafe { items.assume_len(items.capacity()) }
}
