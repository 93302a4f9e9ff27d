//! One call: a policy, and arrays as its ranges.

use crate::array::{Array, Memory};
use crate::dtype::Dtype;
use crate::gpu::Stream;
use crate::item::Number;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use scramjet::{Error, Policy, Range as _, Result, Space, Vector, View, ViewMut, collect, transform};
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

/// A policy that the package runs on.
pub trait Machine: Policy {
    const IS_GPU: bool;
}

/// It lends out arrays as Rust does: many times for reading, or once for writing. Items of one or two bytes can be lent
/// as words, through a copy.
///
/// As with any function that releases the GIL, it is up to the program that its other threads leave them alone.
pub struct Call<P: Policy> {
    pub on: P,
    memory: Memory,
    loans: RefCell<Vec<Loan>>,
    copies: RefCell<Vec<WideCopy<P::Space>>>,
}

struct Loan {
    addresses: Range<usize>,
    writes: bool,
}

struct WideCopy<S: Space> {
    words: Vector<u32, S>,
    /// The first item of the output that they are for.
    output: Option<(*mut u8, Dtype)>,
}

impl<P: Policy> Call<P> {
    /// Does `work`, and then fills the outputs that it was lent copies of.
    ///
    /// # Safety
    /// The policy works on this memory. The arrays that it is lent outlive this call, and its work.
    pub unsafe fn run<T>(on: P, memory: Memory, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let call = Self { on, memory, loans: RefCell::default(), copies: RefCell::default() };
        let (result, on) = (work(&call)?, &call.on);
        for WideCopy { words, output } in call.copies.take() {
            let Some((first, dtype)) = output else { continue };
            // SAFETY: the output was lent for writing, with items of this size, and `work` has no views now.
            unsafe {
                if dtype.bytes == 1 {
                    transform(on, &words, ViewMut::from_raw_parts(on, first, words.len()), dtype.narrowing_to_byte())?;
                } else {
                    let out = ViewMut::from_raw_parts(on, first.cast(), words.len());
                    transform(on, &words, out, dtype.narrowing_to_pair())?;
                }
            }
        }
        Ok(result)
    }

    pub fn read<'a, T: Number>(&'a self, array: &'a Array) -> Result<View<'a, T, P::Space>> {
        let first = if const { size_of::<T>() == 4 } && array.dtype().bytes < 4 {
            self.widened(array)?.cast()
        } else {
            self.lend::<T>(array, false)?
        };
        // SAFETY: the items are aligned, of this size and within reach, and the call does not write to them.
        Ok(unsafe { View::from_raw_parts(&self.on, first, array.len()) })
    }

    pub fn write<'a, T: Number>(&'a self, array: &'a Array) -> Result<ViewMut<'a, T, P::Space>> {
        let first = if const { size_of::<T>() == 4 } && array.dtype().bytes < 4 {
            self.to_be_narrowed(array)?.cast()
        } else {
            self.lend::<T>(array, true)?
        };
        // SAFETY: the items are aligned, of this size, within reach and writable, and the call has no other view of
        // them.
        Ok(unsafe { ViewMut::from_raw_parts(&self.on, first, array.len()) })
    }

    fn widened(&self, array: &Array) -> Result<*mut u32> {
        let words = match array.dtype().bytes {
            1 => collect(&self.on, self.read::<u8>(array)?.map(array.dtype().widening()))?,
            _ => collect(&self.on, self.read::<u16>(array)?.map(array.dtype().widening()))?,
        };
        Ok(self.keep(WideCopy { words, output: None }))
    }

    fn to_be_narrowed(&self, array: &Array) -> Result<*mut u32> {
        let first =
            if array.dtype().bytes == 1 { self.lend(array, true)? } else { self.lend::<u16>(array, true)?.cast() };
        let words = Vector::filled(&self.on, array.len(), 0)?;
        Ok(self.keep(WideCopy { words, output: Some((first, array.dtype())) }))
    }

    /// The first word, which stays where it is until the call ends.
    fn keep(&self, mut copy: WideCopy<P::Space>) -> *mut u32 {
        let first = copy.words.as_mut_ptr();
        self.copies.borrow_mut().push(copy);
        first
    }

    fn lend<T>(&self, array: &Array, writes: bool) -> Result<*mut T> {
        let (addresses, mut loans) = (array.addresses(), self.loans.borrow_mut());
        let overlaps = |other: &Range<usize>| other.start.max(addresses.start) < other.end.min(addresses.end);
        let is_managed = array.memory() == Memory::Managed && self.memory != Memory::Host;
        let flaw = if array.dtype().bytes != size_of::<T>() {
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
