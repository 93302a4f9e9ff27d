//! The word of device memory through which a panic stops the rest of a call.

use super::library::check_not_forked;
use super::{Entered, Gpu, Stream, lock, sys};
use crate::{Error, Result};
use std::sync::Mutex;

/// The addresses of the words that are not in use. Freeing one would wait for the whole GPU, so they are kept.
pub type SpareWords = Mutex<Vec<u64>>;

/// Calls take these marks in turn. They leave the lowest bit free, and an allocation's address has no bit in common.
const MARKS: (u8, u8) = (2, 254);

/// A thread that panics puts its call's mark here. Threads that wait for other blocks then exit, and so do the later
/// kernels of that call. The next call has another mark, so the word need not be cleared for it.
///
/// It is in device memory because kernels read it often. The GPU must have finished with it before it is dropped.
pub struct StopWord {
    gpu: &'static Gpu,
    address: u64,
    mark: u8,
    /// Whether a kernel that can panic has been given the mark.
    may_be_set: bool,
}

impl StopWord {
    /// A word that holds no mark, for later work on `stream`.
    pub fn new(inside: &Entered, stream: &Stream) -> Result<Self> {
        let (gpu, bytes) = (inside.gpu, size_of::<u32>());
        let mut address = lock(&gpu.stop_words).pop().unwrap_or(0);
        if address == 0 {
            // SAFETY: the context is current, and `address` is a local.
            match unsafe { sys::cuMemAlloc_v2(&mut address, bytes) } {
                sys::CUDA_ERROR_OUT_OF_MEMORY => return Err(Error::OutOfMemory { bytes }),
                code => gpu.check(code, "allocate device memory")?,
            }
        }
        let mut word = Self { gpu, address, mark: MARKS.1, may_be_set: true };
        word.begin_call(inside, stream).map(|()| word)
    }

    /// Moves on to a mark that the word cannot hold. When all have been used, it clears the word on `stream`.
    #[inline]
    pub fn begin_call(&mut self, inside: &Entered, stream: &Stream) -> Result<()> {
        if self.may_be_set {
            if self.mark == MARKS.1 {
                // SAFETY: the memory is never freed.
                unsafe { stream.zero(inside, self.address as *mut u8, size_of::<u32>())? };
            }
            (self.mark, self.may_be_set) = (self.mark.checked_add(2).unwrap_or(MARKS.0), false);
        }
        Ok(())
    }

    /// Whether a kernel of the current call can panic.
    pub fn may_be_set(&self) -> bool {
        self.may_be_set
    }

    /// What the call's next launch passes.
    pub fn parameter(&mut self, can_panic: bool) -> u64 {
        let parameter = stop_parameter(self.address, self.mark, self.may_be_set);
        self.may_be_set |= can_panic;
        parameter
    }
}

/// What a launch passes for the word at `address`. If it `heeds` the word, it looks there for `mark` before it starts.
#[inline]
pub fn stop_parameter(address: u64, mark: u8, heeds: bool) -> u64 {
    address | u64::from(mark) | u64::from(heeds)
}

impl Drop for StopWord {
    fn drop(&mut self) {
        if check_not_forked().is_ok() {
            lock(&self.gpu.stop_words).push(self.address);
        }
    }
}
