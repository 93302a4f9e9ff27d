//! Policies: where a call runs, and where its data lives.

mod auto;
mod backend;
mod cpu;
mod cuda;
mod iter;
mod queued;
mod sim;
mod wrappers;

pub use auto::{Auto, PolicyKind};
pub(crate) use backend::Backend;
pub use cpu::{Par, Seq};
pub use cuda::{Allocator, Cuda, Recording};
pub(crate) use iter::ToStage;
pub use iter::{Iter, Iterable, Start};
pub use queued::{Finished, Queued};
pub use sim::Sim;
pub(crate) use wrappers::Loading;

use crate::Result;
use crate::base::Space;
use core::fmt::Debug;

/// Where an algorithm runs. Every algorithm takes one as its first argument.
///
/// A policy is cheap to clone, and many threads may share one. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Clone + Debug + Send + Sync))]
pub trait Policy: Backend + Clone + Debug + Send + Sync {
    /// The kind of memory that this policy works on.
    type Space: Space;

    /// Starts a [chain](crate::iter) over anything that an algorithm can read, or over a [`Counted`](crate::Counted).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, 8, 5]).filter(|x| x > 4).map(|x| x * x).sum()?, 89);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    fn iter<I: Iterable<Self::Space>>(&self, input: I) -> Iter<'_, Self, I::First> {
        Iter { on: self, stage: input.into_stage() }
    }

    /// A policy that does the same, but under which the host waits only when it reads a value: see [`Queued`].
    ///
    /// Each call opens a new queue, unless this policy has one already. On a GPU that has a stream of its own, or this
    /// policy's if the program has the handle of that. The calling crate needs `scramjet::kernels!();`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let on = Par.queued()?;
    /// assert_eq!(on.iter(1..=4).sum()?, 10);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::Error::InvalidArgument) for a [`WithScratch`](crate::WithScratch): make that from the queue.
    #[doc(alias = "par_nosync", alias = "deferred")]
    fn queued(&self) -> Result<Queued<Self>> {
        Queued::new(self)
    }
}
