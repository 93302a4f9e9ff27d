//! Calls on the CPU.

use crate::array::Memory;
use crate::call::{Call, exception};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use scramjet::{Par, Result};
use std::sync::{Mutex, PoisonError};

pub fn run<T: Send>(py: Python, work: impl FnOnce(&Call<Par>) -> Result<T> + Send) -> PyResult<T> {
    // SAFETY: `Par` works on the host, and its calls have finished when they return.
    let work = || work(&unsafe { Call::new(Par, Memory::Host) });
    match pool_after_fork(py)? {
        None => py.detach(work),
        Some(pool) => py.detach(|| pool.install(work)),
    }
    .map_err(exception)
}

/// A forked process, such as a data loader's worker, has none of the threads of the pools before it, and would wait
/// for them for ever. So only the first process uses rayon's global pool.
///
/// The GIL keeps a fork from happening while the lock is held.
fn pool_after_fork(_: Python) -> PyResult<Option<&'static ThreadPool>> {
    static LAST: Mutex<Option<(u32, Option<&ThreadPool>)>> = Mutex::new(None);
    let (mut last, process) = (LAST.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    let (owner, pool) = last.get_or_insert((process, None));
    if *owner != process {
        let new = ThreadPoolBuilder::new().build().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        (*owner, *pool) = (process, Some(&*Box::leak(Box::new(new))));
    }
    Ok(*pool)
}
