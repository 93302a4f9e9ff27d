//! The policy whose calls do not wait.

use super::{Auto, Backend, Policy};
use crate::Result;
use crate::backend::queue::{Ending, Handle, Queue};
use crate::backend::{Primitive, Storage};
use crate::base::Place;
use core::fmt;
use core::ops::Deref;
use core::pin::Pin;
use core::task::{Context, Poll};
use scramjet_kernels::range::Write;
use std::sync::Arc;

/// A policy under which the host waits only when it reads a value. [`Policy::queued`] makes one.
///
/// Calls run in the order in which they were made. Clones share the queue, and so may threads. `docs/queues.md` is
/// its manual.
///
/// A queue works only on its own vectors: those made with it, and those [handed](crate::Vector::hand_to) to it. If its
/// work fails, a later call or read gives [`Poisoned`](crate::Error::Poisoned), and so do all after that until a
/// [`reset`](Self::reset).
///
/// A `&Queued<Auto>` can be passed where an `&Auto` is expected, and still stands for the queue.
///
/// ```
/// # use scramjet::prelude::*;
/// let on = Sim::new().queued()?;
/// let mut numbers = Vector::from_slice(&on, &[3, 1, 2])?;
/// sort(&on, &mut numbers)?;
/// transform_in_place(&on, &mut numbers, |x| x * 10)?;
/// assert_eq!(numbers.to_vec()?, [10, 20, 30]); // The only wait.
/// # Ok::<(), scramjet::Error>(())
/// ```
#[derive(Clone)]
pub struct Queued<P> {
    policy: P,
    handle: Handle,
}

impl<P: Policy> Queued<P> {
    #[inline]
    pub(super) fn new(on: &P) -> Result<Self> {
        let handle = on.queue().cloned().map_or_else(|| on.open_queue(), Ok)?;
        Ok(Self { policy: on.in_queue(&handle), handle })
    }

    /// Waits for all work so far.
    ///
    /// # Errors
    /// [`Poisoned`](crate::Error::Poisoned) if any of it has failed.
    #[doc(alias = "synchronize")]
    pub fn wait(&self) -> Result<()> {
        self.handle.wait()
    }

    /// A future for the end of all work so far, which gives what [`wait`](Self::wait) would. Any executor can await it,
    /// and no thread blocks or spins meanwhile. `Sim` does its work in this call.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// async fn squares(on: &scramjet::Queued<Sim>) -> scramjet::Result<Vec<usize>> {
    ///     let squares = collect(on, tabulated(1000, |i| i * i))?;
    ///     on.finished().await?;
    ///     squares.to_vec()
    /// }
    /// ```
    pub fn finished(&self) -> Finished {
        Finished { ending: self.handle.check().and_then(|()| self.handle.queue.ending()), handle: self.handle.clone() }
    }

    /// Waits for all work, and makes the queue usable again if that has failed.
    ///
    /// Vectors keep their items, but for those that a call which may not have run had made or made longer. Using one of
    /// those is an error until it is cleared. So is using a view from before the reset. Each clone of the policy goes
    /// on reporting the failure until it has been reset too.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut on = Sim::new().queued()?;
    /// let numbers = Vector::from_slice(&on, &[4, 0])?;
    /// let quotients = collect(&on, numbers.view().map(|x| 8 / x))?;
    /// assert!(matches!(quotients.to_vec(), Err(scramjet::Error::Poisoned { .. })));
    ///
    /// on.reset()?;
    /// assert_eq!(numbers.to_vec()?, [4, 0]);
    /// assert!(quotients.to_vec().is_err());
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn reset(&mut self) -> Result<()> {
        self.handle.reset()?;
        self.policy = self.policy.in_queue(&self.handle);
        Ok(())
    }

    /// Makes the queue do without what CUDA added after 12.1. It is for tests, and not part of the API.
    #[doc(hidden)]
    pub fn __act_as_oldest_driver(&self) {
        self.handle.queue.act_as_oldest_driver();
    }
}

impl Deref for Queued<Auto> {
    type Target = Auto;

    fn deref(&self) -> &Auto {
        &self.policy
    }
}

impl<P: fmt::Debug> fmt::Debug for Queued<P> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Queued").field("policy", &self.policy).field("place", &self.handle.place).finish()
    }
}

/// It displays as the policy that it was made from.
impl<P: fmt::Display> fmt::Display for Queued<P> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.policy.fmt(f)
    }
}

impl<P: Policy> Policy for Queued<P> {
    type Space = P::Space;
}

impl<P: Policy> Backend for Queued<P> {
    #[inline]
    fn place(&self) -> Place {
        self.handle.place
    }

    fn storage(&self) -> Arc<dyn Storage> {
        Arc::<Queue>::clone(&self.handle.queue)
    }

    fn to_auto(&self) -> Auto {
        self.policy.to_auto().in_queue(&self.handle)
    }

    const MAY_QUEUE: bool = true;

    fn queue(&self) -> Option<&Handle> {
        Some(&self.handle)
    }

    fn in_queue(&self, handle: &Handle) -> Self {
        Self { policy: self.policy.in_queue(handle), handle: handle.clone() }
    }

    unsafe fn push<J: Primitive, W: Write<Item = J::Output>>(&self, to: &Handle, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.policy.push(to, job, result) }
    }

    unsafe fn run<J: Primitive>(&self, job: J) -> Result<J::Output> {
        // SAFETY: the caller's promise, and the job writes its output.
        unsafe { self.handle.output_of(|slot| self.run_into(job, slot)) }
    }

    unsafe fn run_into<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        // SAFETY: the caller's promise, and the queue was opened by this policy.
        unsafe { self.policy.push(&self.handle, job, result) }
    }

    fn load<J: Primitive, W: Write<Item = J::Output>>(&self, job: J, result: W) -> Result<()> {
        self.policy.load(job, result)
    }
}

/// The future that [`Queued::finished`] gives.
#[must_use = "a future does nothing unless it is awaited"]
pub struct Finished {
    ending: Result<Arc<Ending>>,
    handle: Handle,
}

impl Future for Finished {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        let has_ended = self.ending.as_ref().map_err(Clone::clone)?.poll(context.waker());
        if has_ended { Poll::Ready(self.handle.check()) } else { Poll::Pending }
    }
}

impl fmt::Debug for Finished {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Finished").field("place", &self.handle.place).finish_non_exhaustive()
    }
}
