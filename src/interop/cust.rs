//! cust's buffers and slices are ranges, its streams make policies, and its kernels take a `Vector`.
//!
//! cust tracks no events. But all of its streams are blocking ones, so the default stream comes after all of its work.

use super::span;
use crate::base::Place;
use crate::driver::{Allocation, Gpu, context_of_stream};
use crate::range::IntoRange;
use crate::{Cuda, Device, Plain, Result, Vector, View, ViewMut};
use cust::memory::{DeviceBuffer, DeviceCopy, DevicePointer, DeviceSlice};
use cust::stream::Stream;
use std::sync::Arc;

impl Cuda {
    /// A policy whose work goes to a stream of cust's, which it keeps alive. It holds scratch for its calls, so make it
    /// once and keep it. It needs the feature `cust`.
    ///
    /// A `cust::context::Context` is its GPU's primary context, which is the one that every policy works in.
    ///
    /// # Errors
    /// Those of [`Cuda::new`], and [`InvalidArgument`](crate::Error::InvalidArgument) for a stream of a legacy context.
    pub fn from_cust_stream(stream: Arc<Stream>) -> Result<Self> {
        let handle = stream.as_inner().cast();
        // SAFETY: cust created the stream, and it lives as long as its `Arc`.
        unsafe {
            let (ordinal, context) = context_of_stream(handle)?;
            Self::adopt(ordinal, context, handle, stream)
        }
    }
}

impl<T: Plain + DeviceCopy> Vector<T, Device> {
    /// The address of the first item, for cust's `launch!`. It needs the feature `cust`.
    ///
    /// From now on, each use of the vector, and dropping it, first waits for all of cust's streams on its GPU.
    ///
    /// # Errors
    /// [`WrongPlace`](crate::Error::WrongPlace) if the vector is the simulator's.
    pub fn as_device_ptr(&self) -> Result<DevicePointer<T>> {
        self.lease()?.lend_for_ever();
        self.wait_for_queue()?;
        Ok(DevicePointer::from_raw(self.as_ptr() as u64))
    }
}

/// The place of cust's memory, once cust's streams there are idle.
fn wait_for(address: u64, bytes: usize) -> Place {
    if bytes == 0 {
        return Place::ANY_DEVICE;
    }
    // A `DeviceSlice` does not borrow its buffer, which may be gone.
    let Some(Allocation { ordinal, context, .. }) = Allocation::holding(address, bytes) else { return Place::FREED };
    match Gpu::open(ordinal) {
        Ok(gpu) if context.is_some_and(|context| !gpu.has_context(context)) => Place::OTHER_CONTEXT,
        Ok(gpu) => gpu.place().after(gpu.enter().and_then(|inside| inside.wait_for_blocking_streams())),
        // No policy works on this GPU.
        Err(_) => Place::gpu(ordinal as u32),
    }
}

macro_rules! cust_range {
    ($Items:ty => $View:ident) => {
        /// It waits for all of cust's streams on the buffer's GPU.
        impl<'a, T: Plain + DeviceCopy> IntoRange for $Items {
            type Item = T;
            type Range = $View<'a, T, Device>;

            fn into_range(self) -> Self::Range {
                let address = self.as_device_ptr().as_raw();
                let place = wait_for(address, self.len().saturating_mul(size_of::<T>()));
                // SAFETY: the memory is borrowed for `'a` as cust's own copies borrow it, and earlier work on it is
                // over unless no policy works in `place`.
                unsafe { $View::new(span(address, self.len(), place)) }
            }
        }
    };
}

cust_range!(&'a DeviceBuffer<T> => View);
cust_range!(&'a DeviceSlice<T> => View);
cust_range!(&'a mut DeviceBuffer<T> => ViewMut);
cust_range!(&'a mut DeviceSlice<T> => ViewMut);
