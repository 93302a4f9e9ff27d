//! The constants that shape a kernel. They are a type, so that one program can time many of them.

use crate::Plain;
use crate::range::Read;
use crate::thread::{self, intrinsics, max, min};

const CACHE_LINE: usize = 128;

/// Tiles of larger items do not fit in shared memory. They stay in registers, one to a block.
pub(super) const LARGEST_PARKED: usize = 112;

/// The constants that shape a kernel.
pub trait Tuning: Plain + Default + core::fmt::Debug {
    /// What a kernel may use instead on a GPU that has more than the 64 KiB of shared memory of sm_75.
    type Roomy: Tuning;
    /// Threads in a block.
    const THREADS: usize;
    /// About how many bytes of a tile each thread holds. The number of items follows from their size.
    const BYTES: usize;
    /// How many blocks should fit on a multiprocessor, if the items are small.
    const RESIDENT: usize;
    /// How far ahead of its own tile a block asks for input to be brought into L2, in KiB; 0 for not at all.
    const AHEAD_KIB: usize;
    /// A number whose meaning the kernel states.
    const DETAIL: usize;
}

/// A [`Tuning`] by its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tile<
    const THREADS: usize,
    const BYTES: usize,
    const RESIDENT: usize,
    const AHEAD_KIB: usize = 0,
    const DETAIL: usize = 0,
>;

impl<const T: usize, const B: usize, const R: usize, const A: usize, const D: usize> Tuning for Tile<T, B, R, A, D> {
    type Roomy = Self;
    const THREADS: usize = T;
    const BYTES: usize = B;
    const RESIDENT: usize = R;
    const AHEAD_KIB: usize = A;
    const DETAIL: usize = D;
}

/// A [`Tuning`] for any GPU, and its [`Roomy`](Tuning::Roomy) one.
#[derive(Clone, Copy, Debug, Default)]
pub struct OrRoomy<T, R>(T, R);

impl<T: Tuning, R: Tuning> Tuning for OrRoomy<T, R> {
    type Roomy = R;
    const THREADS: usize = T::THREADS;
    const BYTES: usize = T::BYTES;
    const RESIDENT: usize = T::RESIDENT;
    const AHEAD_KIB: usize = T::AHEAD_KIB;
    const DETAIL: usize = T::DETAIL;
}

/// A [`Tuning`] with another size of block.
#[derive(Clone, Copy, Debug, Default)]
pub struct WithThreads<T, const THREADS: usize>(pub T);

impl<T: Tuning, const THREADS: usize> Tuning for WithThreads<T, THREADS> {
    type Roomy = Self;
    const THREADS: usize = THREADS;
    const BYTES: usize = T::BYTES;
    const RESIDENT: usize = T::RESIDENT;
    const AHEAD_KIB: usize = T::AHEAD_KIB;
    const DETAIL: usize = T::DETAIL;
}

/// The blocks to ask for on a multiprocessor. Large items get all the registers that they need.
pub(super) const fn resident<T: Tuning>(largest_item: usize) -> usize {
    if largest_item <= 16 { T::RESIDENT } else { 1 }
}

/// The bytes for each thread of a merge. Large items get more: a thread's search must be worth several of them.
pub(super) const fn merged_bytes<T: Tuning, I>() -> usize {
    if size_of::<I>() <= 16 { T::BYTES } else { max(T::BYTES, min(2 * T::BYTES, 48 * 1024 / T::THREADS)) }
}

/// As [`resident`], for a merge. Its warps mostly wait, so several blocks are worth more than registers.
pub(super) const fn merged_resident<T: Tuning, I>() -> usize {
    if size_of::<I>() <= 32 { max(resident::<T>(size_of::<I>()), min(T::RESIDENT, 3)) } else { 1 }
}

/// Asks for a tile some way after `tile`, which another block will read.
///
/// Memory then stays busy while blocks wait for each other, and their own loads find the data in L2.
///
/// # Safety
/// Indices below `len` are live.
#[inline]
pub(super) unsafe fn prefetch_ahead<T: Tuning, R: Read>(input: &R, len: usize, tile: usize, tile_len: usize) {
    let tiles_ahead = T::AHEAD_KIB * 1024 / max(1, tile_len * R::FOOTPRINT.stored);
    let start = (tile + tiles_ahead) * tile_len;
    if T::AHEAD_KIB > 0 && start + tile_len <= len {
        input.columns(start, |column| {
            let bytes = tile_len * column.item_bytes;
            for round in 0..bytes.div_ceil(T::THREADS * CACHE_LINE) {
                let offset = (round * T::THREADS + thread::index()) * CACHE_LINE;
                if offset < bytes {
                    // SAFETY: the byte belongs to an item of the tile, which lies below `len`.
                    unsafe { intrinsics::prefetch(column.item.add(offset)) }
                }
            }
        });
    }
}
