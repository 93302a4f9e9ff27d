//! A point in the work of a stream, for the host or another stream to wait for.

use super::{Entered, Gpu, Stream, sys};
use crate::Result;
use std::ffi::c_void;
use std::ptr;

pub struct Event {
    gpu: &'static Gpu,
    handle: sys::CUevent,
}

// SAFETY: any thread may use an event, and several at once.
unsafe impl Send for Event {}
// SAFETY: as for `Send`.
unsafe impl Sync for Event {}

impl Event {
    pub fn synchronize(&self) -> Result<()> {
        let _inside = self.gpu.enter_to_release()?;
        // SAFETY: the event is alive.
        self.gpu.check(unsafe { sys::cuEventSynchronize(self.handle) }, "wait for an event")
    }
}

impl Stream {
    /// An event that follows the work that is on the stream now.
    pub fn mark(&self, _: &Entered) -> Result<Event> {
        let (gpu, mut handle) = (self.gpu, ptr::null_mut());
        // SAFETY: the context is current, and `handle` is a local.
        gpu.check(unsafe { sys::cuEventCreate(&mut handle, sys::CU_EVENT_DISABLE_TIMING) }, "create an event")?;
        let event = Event { gpu, handle };
        // SAFETY: both are alive.
        gpu.check(unsafe { sys::cuEventRecord(handle, self.handle) }, "record an event").map(|()| event)
    }

    /// Puts later work after the event.
    pub fn follow(&self, _: &Entered, event: &Event) -> Result<()> {
        // SAFETY: both are alive.
        self.gpu.check(unsafe { sys::cuStreamWaitEvent(self.handle, event.handle, 0) }, "wait for an event")
    }

    /// Has a thread of the driver's call `then` once the work so far has ended or failed. It must not call the driver.
    pub fn call_back<F: FnOnce() + Send + 'static>(&self, _: &Entered, then: F) -> Result<()> {
        /// # Safety
        /// `then` is a `Box<F>` that nothing else uses.
        unsafe extern "C" fn call<F: FnOnce()>(_: sys::CUstream, _: sys::CUresult, then: *mut c_void) {
            // SAFETY: the driver calls this once, with the box that it was given.
            (unsafe { Box::from_raw(then.cast::<F>()) })();
        }
        let then = Box::into_raw(Box::new(then));
        // SAFETY: the stream is alive. Unlike `cuLaunchHostFunc`, this also calls back after the context has failed.
        let code = unsafe { sys::cuStreamAddCallback(self.handle, call::<F>, then.cast(), 0) };
        // SAFETY: the driver has not taken the box.
        self.gpu.check(code, "add a callback").inspect_err(|_| drop(unsafe { Box::from_raw(then) }))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        if let Ok(_inside) = self.gpu.enter() {
            // SAFETY: nothing else has the handle. The driver keeps what waits for it waiting.
            unsafe { sys::cuEventDestroy_v2(self.handle) };
        }
    }
}
