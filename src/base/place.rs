//! Where memory is, or where code runs.

use super::{Error, Result};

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
