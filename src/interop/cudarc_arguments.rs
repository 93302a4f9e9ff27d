//! A `Vector` goes where a `CudaSlice` does: into cudarc's launches, copies and libraries.

use crate::{Device, Plain, Result, Vector};
use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaStream, DevicePtr, DevicePtrMut, DeviceSlice, LaunchArgs, PushKernelArg, SyncOnDrop};
use std::sync::Arc;

/// cudarc's traits have no way to give an error.
#[track_caller]
fn granted<L>(lease: Result<L>) -> L {
    match lease {
        Ok(lease) => lease,
        Err(error) => panic!("cudarc cannot use this vector: {error}"),
    }
}

/// The kernel gets the address of the first item. It panics if the vector is the simulator's, or its GPU is lost.
// SAFETY: the argument is that of a slice over the vector's memory, which lives as long as the vector.
unsafe impl<'a, 'b: 'a, T: Plain> PushKernelArg<&'b Vector<T, Device>> for LaunchArgs<'a> {
    #[track_caller]
    fn arg(&mut self, vector: &'b Vector<T, Device>) -> &mut Self {
        self.arg(granted(vector.lease()).lend_to_read())
    }
}

/// The kernel gets the address of the first item. It panics if the vector is the simulator's, or its GPU is lost.
// SAFETY: as for a shared borrow.
unsafe impl<'a, 'b: 'a, T: Plain> PushKernelArg<&'b mut Vector<T, Device>> for LaunchArgs<'a> {
    #[track_caller]
    fn arg(&mut self, vector: &'b mut Vector<T, Device>) -> &mut Self {
        self.arg(granted(vector.lease_mut()).lend_to_write())
    }
}

impl<T: Plain> DeviceSlice<T> for Vector<T, Device> {
    fn len(&self) -> usize {
        self.len()
    }

    /// A stream in the vector's context. It is not the stream of a policy.
    #[track_caller]
    fn stream(&self) -> &Arc<CudaStream> {
        granted(self.lease()).stream()
    }
}

impl<T: Plain> DevicePtr<T> for Vector<T, Device> {
    #[track_caller]
    fn device_ptr<'a>(&'a self, stream: &'a CudaStream) -> (CUdeviceptr, SyncOnDrop<'a>) {
        granted(self.lease()).lend_to_read().device_ptr(stream)
    }
}

impl<T: Plain> DevicePtrMut<T> for Vector<T, Device> {
    #[track_caller]
    fn device_ptr_mut<'a>(&'a mut self, stream: &'a CudaStream) -> (CUdeviceptr, SyncOnDrop<'a>) {
        granted(self.lease_mut()).lend_to_write().device_ptr_mut(stream)
    }
}
