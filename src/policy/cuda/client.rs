//! What a `Cuda` and the vectors made with it share: a stream, a source of memory, and whether calls wait.

use super::Allocator;
use super::queue::{self, Queue};
use crate::backend::Storage;
use crate::base::Place;
use crate::base::limits::ALIGNMENT;
use crate::driver::{Entered, Gpu, Stream};
use crate::{Error, Result};
use core::alloc::Layout;
use core::ptr::NonNull;
use std::sync::{Arc, Weak};

#[derive(Clone)]
pub struct Client {
    pub queue: Arc<Queue>,
    /// Without one, memory comes from the queue's heap.
    pub allocator: Option<Arc<dyn Allocator>>,
    pub waits: Waits,
    /// While this lives, the client is that of an algorithm's inner jobs, which are waited for together.
    pub inner_jobs: Weak<InnerJobs>,
}

/// Waits for the stream when it is dropped, which is before the algorithm that holds it returns.
pub struct InnerJobs(pub Arc<Queue>);

impl Drop for InnerJobs {
    fn drop(&mut self) {
        // Jobs that can fail have been waited for. If the GPU is lost, the next call says so.
        let stream = &self.0.stream;
        if !stream.has_caught_up() {
            _ = stream.gpu.enter_to_release().and_then(|inside| stream.synchronize(&inside));
        }
    }
}

/// When a job that gives the host no value is waited for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waits {
    Always,
    /// A later job will use what it writes, and must not run after a panic.
    IfItCanPanic,
    Never,
    /// Nor is an inner job, or one that has failed: see [`guest`](super::guest).
    AsGuest,
}

impl Client {
    #[inline]
    pub fn gpu(&self) -> &'static Gpu {
        self.queue.stream.gpu
    }

    /// Whether all work has finished when a call returns.
    #[inline]
    pub fn waits(&self) -> bool {
        self.waits == Waits::Always && self.inner_jobs.strong_count() == 0
    }

    /// Whether a job that could go wrong in these ways is waited for, even if it gives no value.
    #[inline]
    pub fn must_wait(&self, can_panic: bool, may_fault: bool) -> bool {
        match self.waits {
            Waits::Always => can_panic || may_fault,
            Waits::IfItCanPanic => can_panic,
            Waits::Never | Waits::AsGuest => false,
        }
    }

    /// The start of all work.
    #[inline]
    pub fn enter(&self) -> Result<Entered> {
        let inside = self.gpu().enter()?;
        self.queue.admit(&inside).map(|()| inside)
    }

    /// The start of work that is not waited for, and whether a capture will record it. Only a guest allows that.
    #[inline]
    pub fn enter_to_enqueue(&self) -> Result<(Entered, bool)> {
        if !self.queue.is_guest {
            return Ok((self.enter()?, false));
        }
        let inside = self.gpu().enter()?;
        let is_captured = self.queue.stream.is_capturing(&inside);
        Ok((if is_captured { inside.relaxed() } else { inside }, is_captured))
    }

    /// Whether small scratch comes from the workspace's block.
    #[inline]
    pub fn uses_block(&self) -> bool {
        self.allocator.is_none() || (self.waits == Waits::AsGuest && !self.queue.is_guest)
    }

    /// Memory that work on the stream may use from now on. `layout` is not empty.
    pub fn allocate_on_stream(&self, inside: &Entered, layout: Layout) -> Result<NonNull<u8>> {
        let Queue { stream, heap, .. } = &*self.queue;
        match &self.allocator {
            Some(own) => own.allocate(layout, stream.handle()).ok_or(Error::OutOfMemory { bytes: layout.size() }),
            None => heap.allocate(inside, stream, layout),
        }
    }

    /// # Safety
    /// `first` came from this client with this layout, and only work that is already on the stream still uses it.
    pub unsafe fn free_on_stream(&self, inside: &Entered, first: NonNull<u8>, layout: Layout) {
        let Queue { stream, heap, .. } = &*self.queue;
        // SAFETY: the caller's promise.
        unsafe {
            match &self.allocator {
                Some(own) => own.free(first, layout, stream.handle()),
                None => heap.free(inside, stream, first, layout),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.queue.park_if_capturing();
    }
}

/// The alignment that wide loads need. A size that cannot have it is too large for any allocator.
fn aligned(layout: Layout) -> Result<Layout> {
    layout.align_to(ALIGNMENT).map_err(|_| Error::OutOfMemory { bytes: layout.size() })
}

impl Storage for Client {
    fn place(&self) -> Place {
        self.gpu().place()
    }

    fn stream(&self) -> Option<&Stream> {
        Some(&self.queue.stream)
    }

    /// An allocator is promised that only `no_wait` leaves work behind a free.
    fn frees_in_order(&self) -> bool {
        self.allocator.is_none()
    }

    fn finish(&self) -> Result<()> {
        let (inside, stream) = (self.enter()?, &self.queue.stream);
        let is_idle = self.waits() && stream.has_caught_up() && !stream.is_exposed();
        if is_idle { self.queue.report_unread(&inside) } else { self.queue.wait(&inside, None) }
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        let ((inside, _), layout) = (self.enter_to_enqueue()?, aligned(layout)?);
        queue::drop_parked(&inside);
        let first = self.allocate_on_stream(&inside, layout)?;
        // Safe code may hand a new vector to a policy on another stream, which does not wait for this one.
        if !self.waits() {
            self.queue.stream.leave_running();
        } else if let Err(error) = self.queue.stream.synchronize(&inside) {
            // SAFETY: it was just allocated.
            unsafe { self.free_on_stream(&inside, first, layout) };
            return self.queue.report_unread(&inside).and(Err(error));
        }
        Ok(first)
    }

    unsafe fn free(&self, first: NonNull<u8>, layout: Layout) {
        let (Ok(inside), Ok(layout)) = (self.gpu().enter_to_release(), aligned(layout)) else { return };
        // SAFETY: the caller's promise. A call on another stream has waited, or its caller has promised to.
        unsafe {
            if self.allocator.is_none() && self.queue.stream.is_capturing(&inside) {
                self.queue.free_after_capture(first, layout);
            } else {
                self.free_on_stream(&inside, first, layout);
            }
        }
    }

    unsafe fn upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        let inside = self.enter()?;
        // SAFETY: the caller's promise.
        let copied = unsafe { self.queue.stream.upload(&inside, to, from, bytes) };
        self.queue.report_unread(&inside).and(copied)
    }

    unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        let inside = self.enter()?;
        // SAFETY: the caller's promise.
        let copied = unsafe { self.queue.stream.download(&inside, to, from, bytes) };
        self.queue.report_unread(&inside).and(copied)
    }

    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        let inside = self.enter()?;
        // SAFETY: the caller's promise.
        let copied = unsafe { self.queue.stream.copy(&inside, to, from, bytes) };
        self.queue.report_unread(&inside).and(copied)
    }
}
