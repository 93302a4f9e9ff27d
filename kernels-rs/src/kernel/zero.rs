//! Fills memory with zeros. Unlike the driver's own fill, it is skipped after a failure.

use crate::entry::Kernel;
use crate::range::Address;
use crate::thread::{self, intrinsics};

const THREADS: usize = 256;
const BYTES_PER_THREAD: usize = 64;
const BLOCKS_PER_MULTIPROCESSOR: usize = 8;

/// Any grid will do.
#[derive(Clone, Copy)]
pub struct Zero {
    /// The first byte, at any alignment.
    pub first: Address<u8>,
    /// How many there are.
    pub bytes: usize,
    /// If this is not null, nothing is written unless the word there is set.
    pub only_if: Address<u32>,
}

impl Zero {
    /// It always writes.
    pub fn new(first: *mut u8, bytes: usize) -> Self {
        Self { first: Address::new(first), bytes, only_if: Address::new(core::ptr::null_mut()) }
    }

    /// A grid that suits it.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.bytes.div_ceil(THREADS * BYTES_PER_THREAD).min(multiprocessors * BLOCKS_PER_MULTIPROCESSOR)
    }
}

// SAFETY: it uses no shared memory.
unsafe impl Kernel for Zero {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        const WORD: usize = size_of::<u64>();
        let (own, all) =
            (intrinsics::block() as usize * THREADS + thread::index(), intrinsics::blocks() as usize * THREADS);
        let head = (self.first.at(0).addr().wrapping_neg() % WORD).min(self.bytes);
        let (words, tail) = ((self.bytes - head) / WORD, (self.bytes - head) % WORD);
        // SAFETY: each byte is one thread's, and the words are aligned.
        unsafe {
            if !self.only_if.at(0).is_null() && self.only_if.at(0).read() == 0 {
                return;
            }
            let mut word = own;
            while word < words {
                self.first.at(head).cast::<u64>().add(word).write(0);
                word += all;
            }
            if own < head + tail {
                self.first.at(if own < head { own } else { own + words * WORD }).write(0);
            }
        }
    }
}
