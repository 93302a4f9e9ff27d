//! What one thread does between the jobs of a queue.

use crate::entry::Kernel;
use crate::fault::{Fault, KernelFault};
use crate::range::Address;
use crate::thread::{self, LANES};

/// The grid is one block.
#[derive(Clone, Copy)]
pub enum Signal {
    /// Stops the queue if a sort has left a fault in this slot.
    StopAtFault(Address<Fault>),
    /// Writes a word.
    Set(Address<u32>, u32),
    /// Clears the second word if the first is set.
    ClearIf(Address<u32>, Address<u32>),
    /// Raises a fault in the slot unless the word is set, which another queue should have done.
    Expect(Address<u32>, Address<Fault>),
}

// SAFETY: it uses no shared memory.
unsafe impl Kernel for Signal {
    const THREADS: usize = LANES;

    #[inline]
    unsafe fn run(&self) {
        if thread::index() > 0 {
            return;
        }
        // SAFETY: the words are live, and only this thread is at work on them.
        unsafe {
            match *self {
                Self::StopAtFault(slot) if slot.at(0).read().kind().is_some() => slot.at(0).read().raise(slot.at(0)),
                Self::Set(word, value) => word.at(0).write(value),
                Self::ClearIf(flag, word) if flag.at(0).read() != 0 => word.at(0).write(0),
                Self::Expect(word, slot) if word.at(0).read_volatile() == 0 => {
                    Fault::of(KernelFault::FromFailedQueue).raise(slot.at(0))
                }
                _ => {}
            }
        }
    }
}
