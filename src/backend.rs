//! What a policy must be able to do.

use crate::driver::Stream;
use crate::policy::Auto;
use crate::primitive::Primitive;
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use scramjet_kernels::range::Write;
use std::sync::Arc;

/// Where memory is, or where code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place(u32);

impl Place {
    pub const HOST: Self = Self(0);
    pub const SIM: Self = Self(1);

    // No code runs in these. They are for memory that another library owns or uses.
    pub const OTHER_CONTEXT: Self = Self(u32::MAX);
    /// The wait for that library's work failed, or would have spoilt a capture.
    pub const BUSY: Self = Self(u32::MAX - 1);
    pub const FREED: Self = Self(u32::MAX - 2);
    /// A buffer of cust's that takes no bytes, and so has no address.
    pub const ANY_DEVICE: Self = Self(u32::MAX - 3);

    pub fn gpu(ordinal: u32) -> Self {
        Self(2 + ordinal)
    }

    /// Where the calling code runs. It works in a kernel too.
    #[inline]
    pub fn here() -> Self {
        Self(scramjet_kernels::thread::intrinsics::place())
    }

    /// This place, after a wait for the work on some memory in it.
    pub fn after(self, waited: Result<()>) -> Self {
        match waited {
            // After these errors no work runs, and the policy gives the same one.
            Ok(()) | Err(Error::DeviceLost { .. } | Error::GpuUnavailable { .. }) => self,
            Err(_) => Self::BUSY,
        }
    }

    /// What a launch passes to its kernel.
    pub fn code(self) -> u32 {
        self.0
    }
}

impl core::fmt::Debug for Place {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match *self {
            Self::HOST => f.write_str("the host"),
            Self::SIM => f.write_str("the simulator"),
            Self::OTHER_CONTEXT => f.write_str("a CUDA context that is not its GPU's primary one"),
            Self::BUSY => f.write_str("a stream that could not be waited for, such as one that is capturing a graph"),
            Self::FREED => f.write_str("memory that has been freed"),
            Self::ANY_DEVICE => f.write_str("any device"),
            Self(code) => write!(f, "GPU {}", code - 2),
        }
    }
}

/// Runs primitives.
///
/// It must not be `pub`, even in this private module: a bound of `Policy` would then let any crate call these methods.
pub(crate) trait Backend: Clone {
    /// Where this policy works.
    fn place(&self) -> Place;

    /// The memory of that place.
    fn storage(&self) -> Arc<dyn Storage>;

    /// The same policy, as an `Auto`.
    fn to_auto(&self) -> Auto;

    /// The policy for a job that a later job of the same algorithm depends on. If the job panics, that is its error,
    /// even where jobs are not waited for.
    fn for_steps(&self) -> Self {
        self.clone()
    }

    /// Runs a job. It has finished on return, unless its output is `()` and the policy does not wait.
    ///
    /// # Safety
    /// The conditions of the job hold in this policy's place.
    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output>;

    /// Runs a job and writes its output to index 0 of `result`. A policy that does not wait returns at once.
    ///
    /// # Safety
    /// As for [`run`](Self::run), and index 0 of `result` is live.
    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()>;

    /// Makes ready what [`run_into`](Self::run_into) would need for this job. It touches none of the job's memory.
    fn prepare<J: Primitive, W: Write<Item = J::Output>>(&self, _job: J, _result: W) -> Result<()> {
        Ok(())
    }
}

/// The memory behind a `Vector`, which keeps it alive. All work is ordered on the stream of the policy it came from.
pub trait Storage: Send + Sync {
    /// Where the memory is.
    fn place(&self) -> Place;

    /// The stream, if the memory is a GPU's.
    fn stream(&self) -> Option<&Stream> {
        None
    }

    /// Memory that is not initialised. `layout` is not empty.
    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>>;

    /// Gives memory back. It never panics.
    ///
    /// # Safety
    /// `first` came from [`allocate`](Self::allocate) with this layout, and is not used again.
    unsafe fn free(&self, first: NonNull<u8>, layout: Layout);

    /// Copies bytes from the host, and has finished on return. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    unsafe fn upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }

    /// Copies bytes to the host, and has finished on return. The default is for host memory.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from(from, bytes) };
        Ok(())
    }
}
