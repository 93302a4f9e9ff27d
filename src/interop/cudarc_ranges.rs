//! cudarc's slices and views are ranges, and its streams make policies.

use super::span;
use crate::base::Place;
use crate::base::limits::ALIGNMENT;
use crate::driver::{Gpu, is_capturing};
use crate::range::IntoRange;
use crate::{Cuda, Device, Error, Plain, Result, View, ViewMut};
use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, SyncOnDrop};
use std::sync::Arc;

impl Cuda {
    /// A policy whose work goes to a stream of cudarc's, which it keeps alive. It holds scratch for its calls, so make
    /// it once and keep it.
    ///
    /// ```no_run
    /// use scramjet::cudarc::driver::CudaContext;
    /// use scramjet::prelude::*;
    /// # scramjet::kernels!();
    ///
    /// let stream = CudaContext::new(0)?.new_stream()?;
    /// let slice = stream.clone_htod(&[3, 1, 2])?;
    /// let on = Cuda::from_cudarc_stream(stream.clone())?;
    /// assert_eq!(reduce(&on, &slice, 0, op::plus)?, 6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Cuda::new`], and [`InvalidArgument`](Error::InvalidArgument) for the per-thread default stream, or a
    /// stream that is not in its GPU's primary context.
    pub fn from_cudarc_stream(stream: Arc<CudaStream>) -> Result<Self> {
        let context = stream.context();
        if is_per_thread(&stream) {
            return Err(Error::invalid_argument(
                "the per-thread default stream is another stream on each thread, and threads share a policy: use \
                 `new_stream` or `default_stream`, or `Cuda::new`, which takes the slices of any stream",
            ));
        }
        // SAFETY: the stream is in that context, is the same for all threads, and lives as long as its `Arc`.
        unsafe { Self::adopt(context.ordinal(), context.cu_ctx().cast(), stream.cu_stream().cast(), stream.clone()) }
    }
}

fn is_per_thread(stream: &CudaStream) -> bool {
    /// `CU_STREAM_PER_THREAD`, a macro that has no binding.
    const PER_THREAD: usize = 2;
    stream.cu_stream().addr() == PER_THREAD
}

/// The address and the place of a slice of `stream`, once the stream is idle. `follow` makes it wait for the slice's
/// events, and gives the address.
fn wait_for(stream: &CudaStream, follow: &mut dyn FnMut() -> u64) -> (u64, Place) {
    let context = stream.context();
    // cudarc skips a wait if it holds an error from before. That error is put back for its owner to find.
    let earlier = context.check_err();
    // SAFETY: the stream is alive, and its context is current.
    if context.bind_to_thread().is_ok() && unsafe { is_capturing(stream.cu_stream().cast()) } {
        context.record_err(earlier);
        // Asking for the address would put waits into the capture. No policy reads a view in this place.
        return (ALIGNMENT as u64, Place::BUSY);
    }
    let address = follow();
    // A slice may have come from another thread, whose stream this one cannot name.
    let waited = if is_per_thread(stream) { context.synchronize() } else { stream.synchronize() };
    context.record_err(earlier);

    let place = match Gpu::open(context.ordinal()) {
        Ok(gpu) if !gpu.has_context(context.cu_ctx().cast()) => Place::OTHER_CONTEXT,
        Ok(gpu) => gpu.place().after(gpu.outcome(waited, "wait for a slice")),
        // No policy works on this GPU.
        Err(_) => Place::gpu(context.ordinal() as u32),
    };
    (address, place)
}

/// Dropping the guard would record an event, and so make cudarc forget a read that is at work on another stream.
fn unrecorded((address, guard): (u64, SyncOnDrop)) -> u64 {
    std::mem::forget(guard);
    address
}

/// # Safety
/// `items` is one of cudarc's own types, and nothing writes or frees its memory for `'a`.
unsafe fn view<'a, T: Plain>(items: &impl DevicePtr<T>) -> View<'a, T, Device> {
    let stream = items.stream();
    let (address, place) = wait_for(stream, &mut || unrecorded(items.device_ptr(stream)));
    // SAFETY: the caller's promise, and earlier writes are over unless no policy works in `place`.
    unsafe { View::new(span(address, items.len(), place)) }
}

/// # Safety
/// `items` is one of cudarc's own types, and nothing else uses or frees its memory for `'a`.
unsafe fn view_mut<'a, T: Plain>(items: &mut impl DevicePtrMut<T>) -> ViewMut<'a, T, Device> {
    let stream = items.stream().clone();
    let (address, place) = wait_for(&stream, &mut || unrecorded(items.device_ptr_mut(&stream)));
    // SAFETY: the caller's promise, and earlier reads and writes are over unless no policy works in `place`.
    unsafe { ViewMut::new(span(address, items.len(), place)) }
}

macro_rules! cudarc_range {
    ($Items:ty => $View:ident, |$items:pat_param| $view:expr) => {
        /// It waits for the slice's stream and events.
        impl<'a, T: Plain> IntoRange for $Items {
            type Item = T;
            type Range = $View<'a, T, Device>;

            fn into_range(self) -> Self::Range {
                let $items = self;
                // SAFETY: the memory is borrowed for `'a`, and uniquely if it is for writing.
                unsafe { $view }
            }
        }
    };
}

cudarc_range!(&'a CudaSlice<T> => View, |items| view(items));
cudarc_range!(&'a CudaView<'_, T> => View, |items| view(items));
cudarc_range!(&'a CudaViewMut<'_, T> => View, |items| view(items));
cudarc_range!(CudaView<'a, T> => View, |items| view(&items));
cudarc_range!(&'a mut CudaSlice<T> => ViewMut, |items| view_mut(items));
cudarc_range!(&'a mut CudaViewMut<'_, T> => ViewMut, |items| view_mut(items));
cudarc_range!(CudaViewMut<'a, T> => ViewMut, |mut items| view_mut(&mut items));
