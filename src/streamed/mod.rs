//! Data that stays on the host, and goes through the GPU a portion at a time.
//!
//! ```
//! use scramjet::{Streamed, prelude::*};
//! # let on = Par;
//!
//! let streamed = Streamed::new(&on).with_cap(1 << 30);
//! let mut numbers = Vec::from_iter((0..1000u64).rev());
//! assert_eq!(streamed.iter(&numbers).filter(|x| x % 2 == 1).sum()?, 250_000);
//! streamed.sort(&mut numbers)?;
//! assert!(numbers.is_sorted());
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! `docs/streamed.md` is the manual.

mod chain;
mod columns;
mod fold;
mod grouped;
mod layout;
mod merge;
mod pipeline;
mod reading;
mod rearranging;
mod sizing;
mod sort;
mod write;

pub use chain::StreamedIter;
pub use columns::{Columns, ColumnsMut};
pub use grouped::StreamedGrouped;

use crate::Policy;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

/// Runs chains and sorts on host data of any size, in a bounded amount of a policy's memory.
///
/// While the GPU works on one portion, the next is uploaded and the last downloaded. The data may be a slice, a `Vec`,
/// a [`PinnedBuffer`](crate::PinnedBuffer), which is fastest, or a [`zip`](crate::zip) of those. Each call has ended
/// when it returns, under any policy.
#[derive(Clone)]
#[doc(alias = "out_of_core", alias = "chunked")]
pub struct Streamed<'a, P> {
    on: P,
    cap: Option<usize>,
    report: Option<Arc<Report<'a>>>,
}

type Report<'a> = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a;

/// How far a call of a [`Streamed`] has come. An item counts once for each time that it goes through the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The items so far.
    pub done: usize,
    /// The items of the whole call. For groups it grows once the portions' results are known.
    pub total: usize,
}

impl<'a, P: Policy> Streamed<'a, P> {
    /// With no cap, a call takes up to 4 GiB of the policy's memory, and less if that cannot be had.
    pub fn new(on: &P) -> Self {
        Self { on: on.clone(), cap: None, report: None }
    }

    /// The same, but a call takes no more than `bytes` of the policy's memory, whatever its data is.
    ///
    /// One that cannot work in so little gives [`CapTooSmall`](crate::Error::CapTooSmall), with the least that would
    /// do.
    ///
    /// ```
    /// # use scramjet::{Error, Streamed, prelude::*};
    /// let sum_within = |cap| Streamed::new(&Par).with_cap(cap).iter(&[1, 2, 3]).sum();
    /// let Err(Error::CapTooSmall { needed, .. }) = sum_within(100) else { panic!() };
    /// assert_eq!(sum_within(needed)?, 6);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[must_use]
    pub fn with_cap(self, bytes: usize) -> Self {
        Self { cap: Some(bytes), ..self }
    }

    /// The same, but `report` is called before each portion, on any thread, and once more when the work is over.
    ///
    /// If it gives `Break` before a portion, the call ends with [`Cancelled`](crate::Error::Cancelled).
    ///
    /// ```
    /// # use scramjet::{Error, Streamed, prelude::*};
    /// use std::ops::ControlFlow;
    /// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    ///
    /// let stop = AtomicBool::new(true);
    /// let streamed = Streamed::new(&Par).with_progress(|progress| {
    ///     eprintln!("{} of {}", progress.done, progress.total);
    ///     if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    /// });
    /// assert!(matches!(streamed.iter(&[1, 2, 3]).sum(), Err(Error::Cancelled { .. })));
    /// ```
    #[must_use]
    #[doc(alias = "cancel")]
    pub fn with_progress(self, report: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a) -> Self {
        Self { report: Some(Arc::new(report)), ..self }
    }
}

impl<P: fmt::Debug> fmt::Debug for Streamed<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Streamed").field("on", &self.on).field("cap", &self.cap).finish_non_exhaustive()
    }
}
