//! Calls on a GPU, with the stream and the memory of the caller's library.

use crate::array::Memory;
use crate::call::{Call, exception};
use crate::context;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use scramjet::{Allocator, Cuda, Result};
use std::alloc::Layout;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// `CU_STREAM_PER_THREAD`, which a policy does not take. The legacy default stream is ordered with it both ways.
const PER_THREAD_STREAM: usize = 2;

/// A library's current stream.
#[derive(FromPyObject)]
pub struct Stream(
    /// The number of the GPU.
    usize,
    /// The `CUstream`, which stays alive during the call.
    usize,
    /// Takes a number of bytes. Gives an object that owns them, for use on this stream, and their address.
    Py<PyAny>,
);

/// The policy lasts for this call alone, which waits once, at its end. So nothing outlives a stream or an array.
pub fn run<T: Send>(
    py: Python,
    Stream(ordinal, handle, allocate): Stream,
    work: impl FnOnce(&Call<Cuda>) -> Result<T> + Send,
) -> PyResult<T> {
    let gpu = open(py, ordinal).map_err(exception)?;
    // SAFETY: the library's stream is alive during the call, and the policy's own for ever.
    let contexts = unsafe { context::of_stream(handle as *mut c_void).zip(context::of_stream(gpu.stream())) };
    if contexts.is_some_and(|(theirs, primary)| theirs != primary) {
        return Err(PyRuntimeError::new_err(format!(
            "the current stream is not in the primary context of GPU {ordinal}, which is the only one that Scramjet \
             uses: make the call outside the green context, or other CUDA context, that the stream belongs to"
        )));
    }
    let scratch = Arc::new(Scratch { allocate, owners: Mutex::default(), refusal: Mutex::default() });
    let outcome = py.detach(|| {
        let stream = if handle == PER_THREAD_STREAM { ptr::null_mut() } else { handle as *mut c_void };
        // SAFETY: the stream is in the primary context, as was checked. The policy's vectors are used on its stream
        // only, and it is waited for and dropped here, while the caller holds the stream and the arrays.
        let call = unsafe {
            Call::new(gpu.with_stream(stream).with_allocator(scratch.clone()).no_wait(), Memory::Gpu(ordinal))
        };
        let result = work(&call);
        call.on.synchronize().and(result)
    });
    outcome.map_err(|error| lock(&scratch.refusal).take().unwrap_or_else(|| exception(error)))
}

/// The GIL keeps a fork from happening while the lock is held.
fn open(_: Python, ordinal: usize) -> Result<Cuda> {
    static OPENED: Mutex<BTreeMap<usize, Cuda>> = Mutex::new(BTreeMap::new());
    Ok(match lock(&OPENED).entry(ordinal) {
        Entry::Occupied(opened) => opened.get().clone(),
        Entry::Vacant(place) => place.insert(Cuda::new(ordinal)?).clone(),
    })
}

/// Memory from the library's own pool. One of Scramjet's would keep memory that the library could not get back.
struct Scratch {
    allocate: Py<PyAny>,
    /// By address.
    owners: Mutex<BTreeMap<usize, Py<PyAny>>>,
    /// What `allocate` raised, such as the library's own error for lack of memory.
    refusal: Mutex<Option<PyErr>>,
}

// SAFETY: the memory is for this stream, and the library gives it to nothing else until its owner has been dropped.
unsafe impl Allocator for Scratch {
    fn allocate(&self, layout: Layout, _: *mut c_void) -> Option<NonNull<u8>> {
        let given = Python::attach(|py| self.allocate.bind(py).call1((layout.size(),))?.extract());
        let (owner, address): (Py<PyAny>, usize) = given.map_err(|error| *lock(&self.refusal) = Some(error)).ok()?;
        lock(&self.owners).insert(address, owner);
        NonNull::new(address as *mut u8).filter(|_| address.is_multiple_of(layout.align()))
    }

    unsafe fn free(&self, first: NonNull<u8>, _: Layout, _: *mut c_void) {
        // PyO3 lets go of it when the GIL is next taken: before the next allocation, or as the call ends.
        lock(&self.owners).remove(&first.addr().get());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
