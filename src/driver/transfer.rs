//! Copies between ordinary host memory and a GPU.
//!
//! The driver stages such a copy through pinned memory with one core, which is several times slower than the bus. So a
//! large copy is staged here instead: all cores work on one buffer while the GPU works on the other.

use super::{Allocation, Entered, Pinned, Stream, sys};
use crate::Result;
use crate::base::portions::portions;
use crate::base::threads;
use scramjet_kernels::range::Address;

/// The size of each of the two buffers.
pub(super) const STAGE_BYTES: usize = 16 << 20;
/// A shorter copy is left to the driver.
const LEAST_STAGED_BYTES: usize = 2 * STAGE_BYTES;
/// What one core copies at a time.
const PIECE_BYTES: usize = 512 << 10;

impl Stream {
    /// Copies to the GPU after the work that is on the stream, and waits.
    ///
    /// # Safety
    /// `to` is device memory, `from` is host memory, and both are valid for `bytes`.
    pub unsafe fn upload(&self, inside: &Entered, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise. A buffer is filled only after a wait for the last copy from it.
        unsafe {
            let Some(stages) = Stages::new(inside, from, bytes) else {
                return self.start_upload(to, from, bytes).and(self.synchronize(inside));
            };
            for (buffer, start, len) in stages.iter() {
                copy_on_all_cores(buffer, from.add(start), len);
                self.synchronize(inside)?;
                self.start_upload(to.wrapping_add(start), buffer, len)?;
            }
            self.synchronize(inside)
        }
    }

    /// Copies from the GPU after the work that is on the stream, and waits.
    ///
    /// # Safety
    /// `to` is host memory, `from` is device memory, and both are valid for `bytes`.
    pub unsafe fn download(&self, inside: &Entered, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise. A buffer is emptied only after a wait for the copy into it.
        unsafe {
            let Some(stages) = Stages::new(inside, to, bytes) else {
                return self.start_download(to, from, bytes).and(self.synchronize(inside));
            };
            let empty = |(buffer, start, len): Stage| copy_on_all_cores(to.add(start), buffer, len);
            let mut arrived = None;
            for stage @ (buffer, start, len) in stages.iter() {
                self.start_download(buffer, from.wrapping_add(start), len)?;
                arrived.replace(stage).into_iter().for_each(empty);
                self.synchronize(inside)?;
            }
            arrived.into_iter().for_each(empty);
            Ok(())
        }
    }

    /// # Safety
    /// Both sides are valid for `bytes` until the stream has got past this.
    unsafe fn start_upload(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        let code = unsafe { sys::cuMemcpyHtoDAsync_v2(to as u64, from.cast(), bytes, self.handle) };
        self.gpu.check(code, "copy to the GPU")
    }

    /// # Safety
    /// Both sides are valid for `bytes` until the stream has got past this.
    unsafe fn start_download(&self, to: *mut u8, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        let code = unsafe { sys::cuMemcpyDtoHAsync_v2(to.cast(), from as u64, bytes, self.handle) };
        self.gpu.check(code, "copy from the GPU")
    }
}

/// A buffer, and the start and length of the part of the copy that goes through it.
type Stage = (*mut u8, usize, usize);

struct Stages {
    buffers: [Pinned; 2],
    bytes: usize,
}

impl Stages {
    /// `None` if the copy is short, if the memory at `host` is pinned already, or if none can be.
    fn new(inside: &Entered, host: *const u8, bytes: usize) -> Option<Self> {
        if bytes < LEAST_STAGED_BYTES || Allocation::holding(host as u64, bytes).is_some() {
            return None;
        }
        let buffer = || Pinned::new(inside, STAGE_BYTES).ok();
        Some(Self { buffers: [buffer()?, buffer()?], bytes })
    }

    fn iter(&self) -> impl Iterator<Item = Stage> {
        let starts = (0..self.bytes).step_by(STAGE_BYTES).zip(self.buffers.iter().cycle());
        starts.map(|(start, buffer)| (buffer.first(), start, STAGE_BYTES.min(self.bytes - start)))
    }
}

/// # Safety
/// Both sides are host memory, valid for `bytes`, and nothing else writes to either meanwhile.
pub(super) unsafe fn copy_on_all_cores(to: *mut u8, from: *const u8, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe { Transfer::on_all_cores(&[Transfer::new(to, from, bytes)]) }
}

/// A copy of some bytes.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Address<u8>,
    pub from: Address<u8>,
    pub bytes: usize,
}

impl Transfer {
    pub fn new(to: *mut u8, from: *const u8, bytes: usize) -> Self {
        Self { to: Address::new(to), from: Address::new(from.cast_mut()), bytes }
    }

    /// # Safety
    /// Both sides of each copy are valid host memory. Nothing else touches what one writes, or writes what one reads.
    pub unsafe fn on_all_cores(copies: &[Self]) {
        let pieces_of = |&Self { to, from, bytes }: &Self| {
            portions(bytes, PIECE_BYTES).map(move |part| Self::new(to.at(part.start), from.at(part.start), part.len()))
        };
        // SAFETY: the caller's promise.
        let copy = |piece: &mut Self| unsafe { piece.to.at(0).copy_from_nonoverlapping(piece.from.at(0), piece.bytes) };
        threads::each(&mut Vec::from_iter(copies.iter().flat_map(pieces_of)), copy);
    }
}
