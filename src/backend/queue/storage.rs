//! The memory of a queue's vectors. Only a copy to the host waits.

use super::Queue;
use crate::Result;
use crate::backend::Storage;
use crate::base::Place;
use crate::driver::{PAGE_BYTES, Pinned, Stream};
use core::alloc::Layout;
use core::ptr::NonNull;
use std::sync::atomic::Ordering::SeqCst;

impl Queue {
    /// Host memory that the queue's kernels can write a value of this layout to, if it is small and the queue a GPU's.
    pub(super) fn page_for(&self, layout: Layout) -> Result<Option<Pinned>> {
        let gpu =
            self.base.stream().filter(|_| layout.size().max(layout.align()) <= PAGE_BYTES).map(|stream| stream.gpu);
        gpu.map(|gpu| Pinned::new(&gpu.enter()?, PAGE_BYTES)).transpose()
    }

    /// Copies after the work so far, and does not wait. Each side is the queue's memory, or pinned.
    ///
    /// # Safety
    /// Both sides are valid for `bytes` until the queue is past the copy, and do not overlap.
    pub unsafe fn start_copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.transfer(|engine| unsafe { engine.copy(to, from, bytes) }, || unsafe { self.base.copy(to, from, bytes) })
    }

    /// Copies to the host after all work so far, unless that fails or the queue is no longer in `place`.
    ///
    /// # Safety
    /// Both sides are valid for `bytes`.
    pub unsafe fn read(&self, place: Option<Place>, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        let page =
            Layout::array::<u8>(bytes).ok().filter(|_| bytes > 0).map_or(Ok(None), |layout| self.page_for(layout))?;
        let mut state = self.enter();
        state.refuse_in_round("read a vector or a scalar")?;
        let place = place.unwrap_or(state.place);
        state.report_to(place)?;
        // SAFETY: the caller's promise. No byte reaches `to` unless all work before has succeeded.
        unsafe {
            // A short copy goes through a page, so that one wait serves for it and for the work before it.
            if let Some(page) = page {
                state.flush();
                state.device().engine.copy(page.first(), from, bytes)?;
                state.settle();
                return state.report().map(|()| to.copy_from(page.first(), bytes));
            }
            state.wait()?;
            match &mut state.device {
                _ if bytes == 0 => Ok(()),
                Some(device) => device.engine.download(to, from, bytes),
                None => self.base.download(to, from, bytes),
            }
        }
    }

    fn transfer(
        &self,
        on_device: impl FnOnce(&mut dyn super::Engine) -> Result<()>,
        on_host: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let mut state = self.enter();
        state.refuse_in_round("copy a vector or upload items")?;
        state.flush();
        state.report()?;
        state.device.as_mut().map_or_else(on_host, |device| on_device(&mut *device.engine))
    }
}

impl Storage for Queue {
    fn place(&self) -> Place {
        self.base.place().of_queue(self.number.load(SeqCst))
    }

    fn stream(&self) -> Option<&Stream> {
        self.base.stream()
    }

    fn queue(&self) -> Option<&Queue> {
        Some(self)
    }

    fn frees_in_order(&self) -> bool {
        true
    }

    fn allocate(&self, layout: Layout) -> Result<NonNull<u8>> {
        let mut state = self.enter();
        let first = match state.device {
            Some(_) => state.with_room(|device| device.allocate(layout))?,
            None => self.base.allocate(layout)?,
        };
        state.loops.iter_mut().for_each(|rounds| rounds.note_allocation(first));
        Ok(first)
    }

    unsafe fn free(&self, first: NonNull<u8>, layout: Layout) {
        if crate::driver::has_forked() && self.stream().is_some() {
            return;
        }
        let mut state = self.enter();
        state.loops.iter_mut().for_each(|rounds| rounds.note_free(first));
        // SAFETY: the caller's promise. Only the queue's work, which runs in order, can reach the memory.
        unsafe {
            match &mut state.device {
                Some(device) => device.free(first, layout),
                None => self.base.free(first, layout),
            }
        }
        if state.admit().is_ok() {
            state.shed(false);
        }
    }

    unsafe fn upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and the vector is freed only after the copy.
        self.transfer(
            |engine| unsafe { engine.upload(to, from, bytes) },
            || unsafe { self.base.upload(to, from, bytes) },
        )
    }

    unsafe fn download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.read(None, to, from, bytes) }
    }

    unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise, and both vectors are freed only after the copy.
        unsafe { self.start_copy(to, from, bytes) }
    }
}
