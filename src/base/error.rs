//! What can go wrong in a call.

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Ranges that go together differ in length.
    #[error("ranges that go together have different lengths: {left} and {right}")]
    #[non_exhaustive]
    LengthMismatch {
        /// One length.
        left: usize,
        /// The other.
        right: usize,
    },
    /// The result does not fit. Nothing was written past the end of the output.
    #[error("the output has room for {len} items, but the result needs {needed}")]
    #[non_exhaustive]
    OutputTooShort {
        /// The length of the result.
        needed: usize,
        /// The length of the output.
        len: usize,
    },
    /// A plan or a [`WithScratch`](crate::WithScratch) has less scratch than a call needs. A plan has written nothing.
    #[error("the scratch has {len} bytes, but this call needs {needed}: for a plan, see `scratch_bytes`")]
    #[non_exhaustive]
    ScratchTooSmall {
        /// What the call needs, in bytes.
        needed: usize,
        /// The size of the scratch, in bytes.
        len: usize,
    },
    /// The cap of a [`Streamed`](crate::Streamed) is too small for a call, which has not touched its data.
    #[error("the cap on memory is {cap} bytes, but this call needs at least {needed}")]
    #[non_exhaustive]
    CapTooSmall {
        /// The least cap that would do, in bytes.
        needed: usize,
        /// The cap, in bytes.
        cap: usize,
    },
    /// The progress function of a [`Streamed`](crate::Streamed) has stopped the call. A sort still has all its items.
    #[error("the call was cancelled")]
    #[non_exhaustive]
    Cancelled {},
    /// A range with no end stands where a length is needed.
    #[error("this range has no end: give it one with `take(n)`, or zip it with a range that has one")]
    #[non_exhaustive]
    Unbounded {},
    /// A range lies in memory that the policy cannot reach.
    #[error("the data is on {data}, but the policy works on {policy}: {}", fix_for(data, policy))]
    #[non_exhaustive]
    WrongPlace {
        /// Where the data is, in words.
        data: String,
        /// Where the policy works, in words.
        policy: String,
    },
    /// An argument makes no sense.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidArgument {
        /// What is wrong with it.
        reason: String,
    },
    /// Memory could not be had. The inputs are intact, and the policy stays usable.
    #[error("out of memory: could not allocate {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the request, or `usize::MAX` if it was larger still.
        bytes: usize,
    },
    /// A comparator's answers fit no order. The data still holds all of its items.
    #[error("the comparator is not a consistent order (for floats that may be NaN, use `op::less`); no item was lost")]
    #[non_exhaustive]
    LawlessOrder {},
    /// A key function gave two keys for one item. The data still holds all of its items.
    #[error("the key function gave different keys for the same item; no item was lost")]
    #[non_exhaustive]
    UnsteadyKey {},
    /// A closure panicked on a GPU or in the simulator. Outputs may be partly written.
    #[error("a kernel panicked at {file}:{line}:{column}{}{message}", if message.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Panicked {
        /// The path, as `file!()` gives it, or `<unknown>`.
        file: String,
        /// The line, from 1; or 0 if it is unknown.
        line: u32,
        /// The column, from 1; or 0 if it is unknown.
        column: u32,
        /// What the panic said. Only the simulator knows: on a GPU this is empty.
        message: String,
    },
    /// A call under a [`Queued`](crate::Queued) policy has failed, and those after it have not run. The queue gives
    /// this error until it is [reset](crate::Queued::reset).
    #[error("the queue is poisoned, because the call at {file}:{line}:{column} failed: {cause}")]
    #[non_exhaustive]
    Poisoned {
        /// The path of the call, as `file!()` gives it.
        file: String,
        /// Its line, from 1.
        line: u32,
        /// Its column, from 1.
        column: u32,
        /// What the call would have given under a policy that waits.
        cause: Box<Error>,
    },
    /// An earlier failure has made the device, and the data on it, unusable for the rest of this process.
    #[error("the device can no longer be used, because {cause}")]
    #[non_exhaustive]
    DeviceLost {
        /// That failure.
        cause: String,
    },
    /// There is no GPU that Scramjet can use: no driver, no such device, or one of them is too old.
    #[error("{reason}")]
    #[non_exhaustive]
    GpuUnavailable {
        /// The cause, and the fix.
        reason: String,
    },
    /// The crate that makes a call lacks `scramjet::kernels!()`.
    #[error("{reason}")]
    #[non_exhaustive]
    NoKernels {
        /// The fix, and the kernel that is missing.
        reason: String,
    },
    /// A call needs more of something than a GPU allows. The inputs are intact, and the policy stays usable.
    #[error("this call needs {needed} {resource}, but the limit is {limit}")]
    #[non_exhaustive]
    LimitExceeded {
        /// What it needs, in words.
        resource: &'static str,
        /// How much it needs.
        needed: usize,
        /// How much is allowed.
        limit: usize,
    },
    /// The CUDA driver reported an error that has no variant of its own.
    #[error("the CUDA driver could not {action}: {description} (error {code})")]
    #[non_exhaustive]
    Driver {
        /// What was asked of it.
        action: &'static str,
        /// The `CUresult`.
        code: u32,
        /// The driver's words.
        description: String,
    },
    /// The simulator caught a kernel doing what is undefined on a GPU. Safe code alone cannot cause it.
    ///
    /// `Seq` and `Par` give it too, if the threads of a [`launch`](crate::launch) do not meet where they must.
    #[error("the simulator (seed {seed}) stopped a kernel: {reason} (the kernel is `{kernel}`)")]
    #[non_exhaustive]
    CheckFailed {
        /// What the kernel did.
        reason: String,
        /// The kernel's type, which names its closures.
        kernel: &'static str,
        /// The policy's seed.
        seed: u64,
    },
}

impl Error {
    /// An [`Error::InvalidArgument`], for functions of your own that are built on this crate.
    pub fn invalid_argument(reason: impl Into<String>) -> Self {
        Self::InvalidArgument { reason: reason.into() }
    }
}

fn fix_for(data: &str, policy: &str) -> &'static str {
    if data.contains("queue") || policy.contains("queue") {
        "give the vector to that policy with `hand_to`, and take its views after the queue's last reset"
    } else {
        "copy it with `to_vec` and `Vector::from_slice`"
    }
}
