//! Calls on a GPU, with the stream and the memory of the caller's library.

use crate::array::Memory;
use crate::call::{Call, Machine, exception};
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

impl Machine for Cuda {
    const IS_GPU: bool = true;
}

/// A library's current stream.
#[derive(FromPyObject)]
pub struct Stream(
    /// The number of the GPU.
    pub usize,
    /// The `CUstream`, which stays alive during the call.
    pub usize,
    /// Takes a number of bytes and the GPU. Gives an object that owns them, for use on this stream, and their address.
    pub Py<PyAny>,
);

/// Puts the work on the stream, and waits only where that needs a value.
pub fn run<T: Send>(
    py: Python,
    Stream(ordinal, handle, allocate): Stream,
    work: impl FnOnce(&Call<Cuda>) -> Result<T> + Send,
) -> PyResult<T> {
    let Host { policy, context } = open(py, ordinal).map_err(exception)?;
    // SAFETY: the library's stream is alive during the call.
    if unsafe { context::of_stream(handle as *mut c_void) }.is_some_and(|theirs| Some(theirs.addr()) != *context) {
        return Err(PyRuntimeError::new_err(format!(
            "the current stream is not in the primary context of GPU {ordinal}, which is the only one that Scramjet \
             uses: make the call outside the green context, or other CUDA context, that the stream belongs to"
        )));
    }
    let scratch = Arc::new(Scratch { allocate, ordinal, owners: Mutex::default(), refusal: Mutex::default() });
    // SAFETY: the host lasts, and the stream is in the primary context, as was checked. The library frees its memory in
    // the order of the stream. The functions index only what they have sized, and sort only by lawful orders.
    let outcome = py.detach(|| unsafe {
        Call::run(policy.__guest(handle as *mut c_void, scratch.clone()), Memory::Gpu(ordinal), work)
    });
    outcome.map_err(|error| lock(&scratch.refusal).take().unwrap_or_else(|| exception(error)))
}

/// What the calls on one GPU share. It is never dropped.
struct Host {
    /// It has the default stream, which is the only one that is sure to last.
    policy: Cuda,
    /// The address of the primary context.
    context: Option<usize>,
}

/// The GIL keeps a fork from happening while the lock is held.
fn open(_: Python, ordinal: usize) -> Result<&'static Host> {
    static OPENED: Mutex<BTreeMap<usize, &Host>> = Mutex::new(BTreeMap::new());
    Ok(match lock(&OPENED).entry(ordinal) {
        Entry::Occupied(opened) => opened.get(),
        Entry::Vacant(place) => {
            let gpu = Cuda::new(ordinal)?;
            // SAFETY: the policy's own stream is alive, and the default one always is.
            let (context, policy) = unsafe { (context::of_stream(gpu.stream()), gpu.with_stream(ptr::null_mut())) };
            place.insert(Box::leak(Box::new(Host { policy, context: context.map(|context| context.addr()) })))
        }
    })
}

/// Memory from the library's own pool. One of Scramjet's would keep memory that the library could not get back.
struct Scratch {
    allocate: Py<PyAny>,
    ordinal: usize,
    /// By address.
    owners: Mutex<BTreeMap<usize, Py<PyAny>>>,
    /// What `allocate` raised, such as the library's own error for lack of memory.
    refusal: Mutex<Option<PyErr>>,
}

// SAFETY: the memory is for this stream, and the library gives it to nothing else until its owner has been dropped.
unsafe impl Allocator for Scratch {
    fn allocate(&self, layout: Layout, _: *mut c_void) -> Option<NonNull<u8>> {
        let given = Python::attach(|py| self.allocate.bind(py).call1((layout.size(), self.ordinal))?.extract());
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
