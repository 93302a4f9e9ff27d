//! One call: a policy, and arrays as its ranges.

use crate::array::{Array, Memory};
use crate::gpu::Stream;
use crate::item::Item;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use scramjet::{Error, Policy, Result, View, ViewMut};
use std::cell::RefCell;
use std::ops::Range;

/// Where a call runs: on a stream of a GPU, or else on the CPU.
pub type Place = Option<Stream>;

/// Evaluates an expression with the [`Call`] for a [`Place`], and with the GIL released.
macro_rules! run {
    ($py:expr, $place:expr, |$call:ident| $body:expr) => {
        match $place {
            None => $crate::cpu::run($py, |$call| $body),
            Some(stream) => $crate::gpu::run($py, stream, |$call| $body),
        }
    };
}
pub(crate) use run;

/// It lends out arrays as Rust does: many times for reading, or once for writing.
///
/// As with any function that releases the GIL, it is up to the program that its other threads leave them alone.
pub struct Call<P> {
    pub on: P,
    memory: Memory,
    loans: RefCell<Vec<Loan>>,
}

struct Loan {
    addresses: Range<usize>,
    writes: bool,
}

impl<P: Policy> Call<P> {
    /// # Safety
    /// The policy works on this memory. Its work ends before the arrays that it is lent do.
    pub unsafe fn new(on: P, memory: Memory) -> Self {
        Self { on, memory, loans: RefCell::default() }
    }

    pub fn read<'a, T: Item>(&'a self, array: &'a Array) -> Result<View<'a, T, P::Space>> {
        let first = self.lend::<T>(array, false)?;
        // SAFETY: the items are aligned, of this size and within reach, and the call does not write to them.
        Ok(unsafe { View::from_raw_parts(&self.on, first, array.len()) })
    }

    pub fn write<'a, T: Item>(&'a self, array: &'a Array) -> Result<ViewMut<'a, T, P::Space>> {
        let first = self.lend::<T>(array, true)?;
        // SAFETY: the items are aligned, of this size, within reach and writable, and the call has no other view of them.
        Ok(unsafe { ViewMut::from_raw_parts(&self.on, first, array.len()) })
    }

    fn lend<T>(&self, array: &Array, writes: bool) -> Result<*mut T> {
        let (addresses, mut loans) = (array.addresses(), self.loans.borrow_mut());
        let overlaps = |other: &Range<usize>| other.start.max(addresses.start) < other.end.min(addresses.end);
        let is_managed = array.memory() == Memory::Managed && self.memory != Memory::Host;
        let flaw = if array.dtype().bytes() != size_of::<T>() {
            "an array has items of the wrong size"
        } else if array.memory() != self.memory && !is_managed && !addresses.is_empty() {
            "an array is on another device"
        } else if writes && array.is_read_only() {
            "an output is read-only"
        } else if loans.iter().any(|loan| (writes || loan.writes) && overlaps(&loan.addresses)) {
            "an output overlaps another array"
        } else {
            let first = addresses.start as *mut T;
            loans.push(Loan { addresses, writes });
            return Ok(first);
        };
        Err(Error::invalid_argument(flaw))
    }
}

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        Error::InvalidArgument { .. } | Error::LengthMismatch { .. } | Error::OutputTooShort { .. } => {
            PyValueError::new_err(message)
        }
        _ => PyRuntimeError::new_err(message),
    }
}
