//! Where memory is, or where code runs.

use super::{Error, Result};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The codes of queues on devices start here. Those of GPUs are lower.
const FIRST_QUEUE_CODE: u32 = 1 << 16;
const MOST_QUEUES: u32 = u32::MAX - 2 * FIRST_QUEUE_CODE;

/// Where memory is, or where code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// What running code knows of its place. It is 0 anywhere on the host.
    code: u32,
    /// The number of a queue, or 0.
    queue: u32,
}

impl Place {
    pub const HOST: Self = Self::of_code(0);
    pub const SIM: Self = Self::of_code(1);
    /// A slice of the host, which a queue on the CPU can use too, since it never runs late.
    pub const BORROWED: Self = Self { code: 0, queue: u32::MAX };

    // No code runs in these. They are for memory that another library owns or uses.
    pub const OTHER_CONTEXT: Self = Self::of_code(u32::MAX);
    /// The wait for that library's work failed, or would have spoilt a capture.
    pub const BUSY: Self = Self::of_code(u32::MAX - 1);
    pub const FREED: Self = Self::of_code(u32::MAX - 2);
    /// A buffer of cust's that takes no bytes, and so has no address.
    pub const ANY_DEVICE: Self = Self::of_code(u32::MAX - 3);
    /// Items that a queue's failure may have left unwritten.
    pub const LOST: Self = Self::of_code(u32::MAX - 4);

    #[inline]
    const fn of_code(code: u32) -> Self {
        Self { code, queue: 0 }
    }

    pub fn gpu(ordinal: u32) -> Self {
        Self::of_code(2 + ordinal)
    }

    /// A number that no queue has had.
    pub fn new_queue_number() -> Result<u32> {
        static LAST: AtomicU32 = AtomicU32::new(0);
        let taken = LAST.fetch_update(Relaxed, Relaxed, |last| (last < MOST_QUEUES).then_some(last + 1));
        let (resource, limit) = ("queues and resets in one process", MOST_QUEUES as usize);
        taken.map(|last| last + 1).map_err(|_| Error::LimitExceeded { resource, needed: limit + 1, limit })
    }

    /// The place of the queue with this number, on the same kind of machine.
    pub fn of_queue(self, number: u32) -> Self {
        Self { code: if self.is_host() { 0 } else { FIRST_QUEUE_CODE + number }, queue: number }
    }

    /// Where the calling code runs, but for its queue. It works in a kernel too.
    #[inline]
    pub fn here() -> Self {
        Self::of_code(scramjet_kernels::thread::intrinsics::place())
    }

    #[inline]
    pub fn is_host(self) -> bool {
        self.code == 0
    }

    /// Whether a policy that works here can use memory of the place `data`.
    #[inline]
    pub fn reaches(self, data: Self) -> bool {
        self == data || (self.is_host() && data == Self::BORROWED)
    }

    /// This place, after a wait for the work on some memory in it.
    pub fn after(self, waited: Result<()>) -> Self {
        match waited {
            // After these errors no work runs, and the policy gives the same one.
            Ok(()) | Err(Error::DeviceLost { .. } | Error::GpuUnavailable { .. }) => self,
            Err(_) => Self::BUSY,
        }
    }

    /// The error for items that are [`LOST`](Self::LOST).
    pub fn lost() -> Error {
        Error::invalid_argument(
            "the vector's items are lost, since its queue failed before they were known to be written: clear it, or make it again",
        )
    }

    /// What a launch passes to its kernel.
    #[inline]
    pub fn code(self) -> u32 {
        self.code
    }
}

impl core::fmt::Debug for Place {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match *self {
            Self::HOST | Self::BORROWED => f.write_str("the host"),
            Self::SIM => f.write_str("the simulator"),
            Self::OTHER_CONTEXT => f.write_str("a CUDA context that is not its GPU's primary one"),
            Self::BUSY => f.write_str("a stream that could not be waited for, such as one that is capturing a graph"),
            Self::FREED => f.write_str("memory that has been freed"),
            Self::ANY_DEVICE => f.write_str("any device"),
            Self::LOST => f.write_str("a queue that failed before it was written"),
            Self { code: 0, queue } => write!(f, "queue {queue}"),
            Self { code: code @ FIRST_QUEUE_CODE.., .. } => write!(f, "queue {}", code - FIRST_QUEUE_CODE),
            Self { code, .. } => write!(f, "GPU {}", code - 2),
        }
    }
}
