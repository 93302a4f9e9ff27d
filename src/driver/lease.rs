//! The work that other libraries have put on a vector's memory.
//!
//! A `CudaSlice` over the memory has the events that cudarc waits for and records. cudarc records none while a program
//! has only the default streams, and cust never does, so a wait also covers the blocking streams.

use super::{Entered, Gpu, Stream, sys};
use crate::Result;
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr, DevicePtrMut, DriverError, SyncOnDrop};
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

const WRITTEN: u8 = 1;
const READ: u8 = 2;
/// A slice has one event for reads, which knows only of the last.
const READ_AGAIN: u8 = 4;
/// The address is held without a borrow, so that work on it may begin at any time.
const FOR_EVER: u8 = 8;

const ACTION: &str = "wait for another library's work on a vector";

pub struct Lease {
    gpu: &'static Gpu,
    /// It does not own its memory.
    slice: ManuallyDrop<CudaSlice<u8>>,
    /// What may be at work.
    uses: AtomicU8,
    /// The slice's event for writes, which cudarc's work on it follows.
    written: Option<sys::CUevent>,
}

// SAFETY: any thread may use the slice's event.
unsafe impl Send for Lease {}
// SAFETY: as for `Send`.
unsafe impl Sync for Lease {}

/// The stream of a vector's own policy, whose later work must follow that of other libraries.
#[derive(Clone, Copy)]
pub struct Follower<'a> {
    pub stream: &'a Stream,
    /// Whether work on other streams must too, so that the host has to wait.
    pub host_waits: bool,
}

impl Lease {
    /// # Safety
    /// `bytes` bytes at `first` are on this GPU, and stay until a [`wait_to_write`](Self::wait_to_write) that no use
    /// follows.
    pub unsafe fn new(inside: &Entered, first: *mut u8, bytes: usize) -> Result<Self> {
        let (gpu, stream) = (inside.gpu, inside.cudarc_stream()?);
        // The slice would panic where this fails.
        gpu.outcome(stream.context().new_event(None).map(drop), "create an event")?;
        // SAFETY: the caller's promise, and the slice never frees the memory.
        let mut slice = ManuallyDrop::new(unsafe { stream.upgrade_device_ptr(first as u64, bytes) });
        let written = match &slice.device_ptr_mut(stream).1 {
            SyncOnDrop::Record(Some((event, _))) => Some(event.cu_event().cast()),
            _ => None,
        };
        Ok(Self { gpu, slice, uses: AtomicU8::new(0), written })
    }

    /// Puts other libraries' later work on the memory after the work that is on `own` now, which has followed their writes.
    pub fn put_after(&self, own: &Stream) -> Result<()> {
        let inside = self.gpu.enter()?;
        let Some(written) = self.written else { return own.synchronize(&inside) };
        // SAFETY: the slice keeps its event alive.
        self.gpu.check(unsafe { sys::cuEventRecord(written, own.handle) }, "record an event")?;
        inside.default_stream().follow(&inside, &own.mark(&inside)?)
    }

    pub fn stream(&self) -> &Arc<CudaStream> {
        self.slice.stream()
    }

    pub fn lend_to_read(&self) -> &CudaSlice<u8> {
        if self.uses.fetch_or(READ, SeqCst) & READ != 0 {
            self.uses.fetch_or(READ_AGAIN, SeqCst);
        }
        &self.slice
    }

    pub fn lend_to_write(&mut self) -> &mut CudaSlice<u8> {
        *self.uses.get_mut() |= WRITTEN;
        &mut self.slice
    }

    #[cfg(feature = "cust")]
    pub fn lend_for_ever(&self) {
        self.uses.fetch_or(FOR_EVER, SeqCst);
    }

    /// Waits for the writes. `own` is the vector's stream.
    pub fn wait_to_read(&self, own: Follower) -> Result<()> {
        if self.uses.load(SeqCst) & (WRITTEN | FOR_EVER) != 0 {
            // Dropping the guard would record a read in place of the last one.
            wait(own, |stream| mem::forget(self.slice.device_ptr(stream).1))?;
            self.uses.fetch_and(!WRITTEN, SeqCst);
        }
        Ok(())
    }

    /// Waits for the reads and the writes. `own` is the vector's stream.
    pub fn wait_to_write(&mut self, own: Follower) -> Result<()> {
        let uses = *self.uses.get_mut();
        if uses & READ_AGAIN != 0 {
            let inside = self.gpu.enter()?;
            own.stream.check_not_capturing(&inside)?;
            self.gpu.outcome(self.slice.context().synchronize(), ACTION)?;
        } else if uses != 0 {
            wait(own, |stream| mem::forget(self.slice.device_ptr_mut(stream).1))?;
        }
        *self.uses.get_mut() &= FOR_EVER;
        Ok(())
    }
}

/// Waits for the blocking streams, and for `own` after `follow` has made it wait for events.
fn wait(Follower { stream: own, host_waits }: Follower, follow: impl FnOnce(&CudaStream)) -> Result<()> {
    let inside = own.gpu.enter()?;
    own.check_not_capturing(&inside)?;
    // SAFETY: the stream is in this context, and outlives the wrapper.
    let stream = unsafe { inside.cudarc_stream()?.context().wrap_borrowed_stream(own.handle.cast()) };
    follow(&stream);
    if !host_waits {
        return own.follow(&inside, &inside.default_stream().mark(&inside)?);
    }
    own.gpu.outcome(stream.synchronize(), ACTION)?;
    inside.wait_for_blocking_streams()
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Ok(_inside) = self.gpu.enter() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::take(&mut self.slice) }.leak();
        }
    }
}

impl Entered {
    /// The legacy default stream, which is in order with all blocking streams.
    fn default_stream(&self) -> Stream {
        // SAFETY: the null handle stands for it, for as long as the context lives.
        unsafe { Stream::borrowed(self.gpu, std::ptr::null_mut(), None) }
    }

    /// Waits for the default stream, and for every stream that was not created as non-blocking.
    pub fn wait_for_blocking_streams(&self) -> Result<()> {
        let after_all = self.cudarc_stream()?.context().default_stream().record_event(None);
        self.gpu.outcome(after_all.and_then(|event| event.synchronize()), "wait for the default stream")
    }

    /// A stream in a `CudaContext` of Scramjet's own, which tracks events because it has this stream.
    fn cudarc_stream(&self) -> Result<&'static Arc<CudaStream>> {
        let gpu = self.gpu;
        if let Some(stream) = gpu.cudarc_stream.get() {
            return Ok(stream);
        }
        // `new_stream` would wait for the whole GPU.
        let create = || -> Result<_, DriverError> { CudaContext::new(gpu.ordinal)?.default_stream().fork() };
        let stream = gpu.outcome(create(), "create a stream")?;
        Ok(gpu.cudarc_stream.get_or_init(|| stream))
    }
}
