//! What can go wrong on a cluster.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one line that names the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The call failed or panicked on a rank. Every rank gets this same error, and the cluster stays usable.
    #[error("rank {rank} failed: {cause}")]
    #[non_exhaustive]
    Failed {
        /// The lowest of the ranks that failed first.
        rank: usize,
        /// Its error, or what its panic said.
        cause: String,
    },
    /// The ranks made different calls. Every rank gets this same error, and the cluster stays usable.
    #[error("the calls do not match: rank 0 is in `{expected}`, but rank {rank} is in `{found}`")]
    #[non_exhaustive]
    Mismatch {
        /// The lowest rank whose call is not rank 0's.
        rank: usize,
        /// Rank 0's call, with the types of its items.
        expected: String,
        /// That rank's.
        found: String,
    },
    /// A rank has dropped its cluster. Every later call gives this error too.
    #[error("rank {rank} has left the cluster: {cause}")]
    #[non_exhaustive]
    Left {
        /// The rank.
        rank: usize,
        /// Why it left.
        cause: String,
    },
    /// The engine could not start, or has lost touch with a rank. Every later call gives this error too.
    #[error("{reason}")]
    #[non_exhaustive]
    Engine {
        /// The cause.
        reason: String,
    },
    /// An error of this rank alone. No call of a cluster gives it: it lets `?` pass on those of other calls.
    #[error(transparent)]
    Local(#[from] scramjet::Error),
}

impl Error {
    pub(crate) fn engine(reason: impl Into<String>) -> Self {
        Self::Engine { reason: reason.into() }
    }

    pub(crate) fn local(reason: impl Into<String>) -> Self {
        Self::Local(scramjet::Error::invalid_argument(reason))
    }
}

/// What `body` gives. A panic is a [`Local`](Error::Local) error.
pub(crate) fn catching<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Error::local(format!("it panicked: {}", said.unwrap_or("the panic had no message"))))
    })
}
