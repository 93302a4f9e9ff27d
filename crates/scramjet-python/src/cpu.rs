//! Calls on the CPU.

use crate::array::Memory;
use crate::call::{Call, exception};
use pyo3::prelude::*;
use scramjet::{Par, Result};

pub fn run<T: Send>(py: Python, work: impl FnOnce(&Call<Par>) -> Result<T> + Send) -> PyResult<T> {
    // SAFETY: `Par` works on the host, and its calls have finished when they return.
    py.detach(|| work(&unsafe { Call::new(Par, Memory::Host) })).map_err(exception)
}
