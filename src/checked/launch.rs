//! The job that runs a kernel of the user's own.

use super::*;
use crate::driver::registry;
use crate::primitive::Launch;
use scramjet_kernels::entry::Geometry;
use scramjet_kernels::kernel::launch::OwnOnHost;

/// # Safety
/// The conditions of a [`Launch`] hold.
#[track_caller]
pub unsafe fn launch<F: Fn() + Plain>(on: &impl Policy, geometry: Geometry, body: F) -> Result<()> {
    called_at();
    // On the host such a function panics, and in a `#[kernel]` that ends the process.
    if registry::image::<OwnOnHost<F>>().is_ok() && on.to_auto().kind() != crate::PolicyKind::Cuda {
        return Err(Error::invalid_argument(
            "the kernel calls a function of `cuda_std` that exists only on a GPU, so `Seq`, `Par` and `Sim` cannot run \
             it: use `Cuda`, or the methods of `Block` in its place",
        ));
    }
    // SAFETY: the caller's promise.
    if geometry.block_count() == 0 { Ok(()) } else { unsafe { on.run(Launch { geometry, body }) } }
}
