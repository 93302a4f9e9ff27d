//! Calls on the CPU.

use crate::array::Memory;
use crate::call::{Call, Machine, exception};
use pyo3::prelude::*;
use scramjet::{Par, Result};

impl Machine for Par {
    const IS_GPU: bool = false;
}

pub fn run<T: Send>(py: Python, work: impl FnOnce(&Call<Par>) -> Result<T> + Send) -> PyResult<T> {
    // SAFETY: `Par` works on the host, and its calls have finished when they return.
    py.detach(|| unsafe { Call::run(Par, Memory::Host, work) }).map_err(exception)
}
