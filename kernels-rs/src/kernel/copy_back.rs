//! The end of a sort that moves items between the data and scratch.
//!
//! Each step of such a sort reads one buffer and writes the other. So if a closure misbehaves in a step, the buffer
//! that it read still holds every item: later steps do nothing, and that buffer is what the caller gets.

use crate::entry::Kernel;
use crate::fault::KernelFault;
use crate::range::{Address, Read, Write};
use crate::thread::{self, Shape, Share, intrinsics};

const THREADS: usize = 256;
const BYTES: usize = 64;
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;

/// How far a sort has come. It starts as zeros.
#[repr(C)]
pub struct Progress {
    /// The step that failed, counted from 1.
    failed: u32,
    /// Whether the items end up in scratch.
    in_scratch: u32,
}

/// One step's handle on the [`Progress`] of its sort.
#[derive(Clone, Copy)]
pub struct Step {
    /// The sort's progress.
    pub progress: Address<Progress>,
    /// The call's fault slot.
    pub fault: Address<u32>,
    /// This step, counted from 1.
    pub number: u32,
}

impl Step {
    /// Whether an earlier step failed. All threads of a step get the same answer.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn is_cancelled(self) -> bool {
        // SAFETY: the word is only used atomically.
        let failed = unsafe { intrinsics::load_u32(&raw const (*self.progress.at(0)).failed) };
        failed != 0 && failed < self.number
    }

    /// The number of the step that failed, if one did.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn failure(self) -> Option<u32> {
        // SAFETY: the word is only used atomically.
        let failed = unsafe { intrinsics::load_u32(&raw const (*self.progress.at(0)).failed) };
        (failed != 0).then_some(failed)
    }

    /// Says where the items will be at the end.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn end_in(self, scratch: bool) {
        // SAFETY: the word is only used atomically.
        unsafe { intrinsics::store_u32(&raw mut (*self.progress.at(0)).in_scratch, u32::from(scratch)) }
    }

    /// Stops the sort at this step, whose source was scratch or the data.
    ///
    /// # Safety
    /// The addresses are live.
    #[inline]
    pub unsafe fn fail(self, fault: KernelFault, from_scratch: bool) {
        // SAFETY: the words are only used atomically.
        unsafe {
            intrinsics::store_u32(&raw mut (*self.progress.at(0)).failed, self.number);
            self.end_in(from_scratch);
            intrinsics::store_u32(self.fault.at(0), fault as u32);
        }
    }
}

/// Copies scratch to the data, if that is where the items are.
#[derive(Clone, Copy)]
pub struct CopyBack<D, S> {
    /// The number of items.
    pub len: usize,
    /// The caller's range.
    pub data: D,
    /// The other buffer.
    pub scratch: S,
    /// The sort's progress.
    pub progress: Address<Progress>,
}

impl<D: Write, S: Read<Item = D::Item>> CopyBack<D, S> {
    const SHAPE: Shape = Shape::wide(S::FOOTPRINT.then(D::FOOTPRINT), BYTES, 16);
    const TILE: usize = THREADS * Self::SHAPE.items();

    /// The size of the grid: small, since it often has nothing to do.
    pub fn blocks(&self, multiprocessors: usize) -> usize {
        self.len.div_ceil(Self::TILE).min(multiprocessors * BLOCKS_PER_MULTIPROCESSOR)
    }
}

impl<D: Write, S: Read<Item = D::Item>> Kernel for CopyBack<D, S> {
    const THREADS: usize = THREADS;

    #[inline]
    unsafe fn run(&self) {
        let (block, blocks) = (intrinsics::block() as usize, intrinsics::blocks() as usize);
        let full_tiles = self.len / Self::TILE;
        // SAFETY: scratch holds every item if the flag says so, and each index belongs to one thread.
        unsafe {
            if (*self.progress.at(0)).in_scratch == 0 {
                return;
            }
            for tile in (block..full_tiles).step_by(blocks) {
                let share = Share::full(Self::SHAPE, tile * Self::TILE);
                let items = self.scratch.load(share);
                self.data.store(share, |k| items.get(k));
            }
            for i in (full_tiles * Self::TILE + block * THREADS + thread::index()..self.len).step_by(blocks * THREADS) {
                self.data.put(i, self.scratch.get(i));
            }
        }
    }
}
