//! A column in memory: where all loads and stores happen.

use super::{Address, Column, Columns, Raw, Read, Write, contended, padding};
use crate::Plain;
use crate::thread::{Footprint, Items, Share, intrinsics, min};
use core::alloc::Layout;
use core::mem::MaybeUninit;

/// Adjacent items in memory.
#[derive(Clone, Copy)]
pub struct Memory<T>(pub Address<T>);

impl<T: Plain> Memory<T> {
    /// The items from `first` on.
    pub fn new(first: *mut T) -> Self {
        Self(Address::new(first))
    }

    /// The address of slot 0.
    #[inline]
    fn first(&self, share: Share) -> *mut T {
        let first = self.0.at(share.index(0));
        if share.is_full() { first } else { intrinsics::opaque_address(first.cast()).cast() }
    }

    /// The bytes that one access moves, if the runs of this share can be moved in wide pieces.
    #[inline]
    fn piece(&self, share: Share) -> Option<usize> {
        Self::piece_if_aligned(share).filter(|piece| self.0.at(share.start).addr() & (piece - 1) == 0)
    }

    #[inline]
    fn piece_if_aligned(share: Share) -> Option<usize> {
        let run = share.shape.width * size_of::<T>();
        let piece = 1 << min(4, run.trailing_zeros() as usize);
        let pays = run > 0 && (piece == 16 || (piece >= 4 && share.shape.width > 1)) && run <= 256;
        (pays && share.is_full()).then_some(piece)
    }

    /// # Safety
    /// As for [`Read::fetch`], and the runs can be moved in the `piece`, if there is one.
    #[inline]
    unsafe fn fetch_in(&self, share: Share, piece: Option<usize>) -> Items<T> {
        let (mut items, width) = (Items::new(), share.shape.width);
        // SAFETY: only live indices are read. Runs start at multiples of the width, so they are aligned as the tile is.
        unsafe {
            if let Some(piece) = piece {
                for round in 0..share.shape.rounds {
                    let mut run = Items::new();
                    if share.wants(round * width, width) {
                        copy_run(run.as_mut_ptr(), self.0.at(share.index(round * width)), width, piece);
                        for k in 0..width {
                            items.set(round * width + k, run.get(k));
                        }
                    }
                }
            } else {
                let first = self.first(share);
                for k in share.slots() {
                    if share.has(k) && share.wants(k, 1) {
                        items.set(k, first.wrapping_add(share.distance(k)).read());
                    }
                }
            }
        }
        items
    }
}

/// Copies `count` items in accesses of `piece` bytes.
///
/// # Safety
/// Both sides are valid and aligned to `piece`, which is 4, 8 or 16 and divides the size of the run.
#[inline]
unsafe fn copy_run<T>(to: *mut T, from: *const T, count: usize, piece: usize) {
    for k in 0..count * size_of::<T>() / piece {
        // SAFETY: the piece lies inside the run.
        unsafe {
            let (to, from) = (to.byte_add(k * piece), from.byte_add(k * piece));
            match piece {
                16 => intrinsics::copy_16(to.cast(), from.cast()),
                8 => to.cast::<MaybeUninit<u64>>().write(from.cast::<MaybeUninit<u64>>().read()),
                _ => to.cast::<MaybeUninit<u32>>().write(from.cast::<MaybeUninit<u32>>().read()),
            }
        }
    }
}

// SAFETY: an item is one column, at the address that is visited.
unsafe impl<T: Plain> Raw for Memory<T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::column::<T>();
    const IS_PURE: bool = true;

    #[inline]
    fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
        visit(Column { item: self.0.at(i).cast(), item_bytes: size_of::<T>(), is_sparse: false });
    }
}

impl<T: Plain> Read for Memory<T> {
    type Fetched = Items<T>;

    #[inline]
    unsafe fn get(&self, i: usize) -> T {
        // SAFETY: `i` is live.
        unsafe { self.0.at(i).read() }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Items<T> {
        // SAFETY: the caller's promise.
        unsafe { self.fetch_in(share, self.piece(share)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &Items<T>, _: Share, k: usize) -> T {
        // SAFETY: `fetch` filled this slot.
        unsafe { fetched.get(k) }
    }
}

impl<T: Plain> Write for Memory<T> {
    type Mirror = Self;

    #[inline]
    unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: T) {
        // SAFETY: `i` is live, and either this thread's alone or written only in this way.
        unsafe { if CONTENDED { contended::write(self.0.at(i), item) } else { self.0.at(i).write(item) } }
    }

    #[inline]
    fn as_memory(&self) -> Option<Self> {
        Some(*self)
    }

    #[inline]
    unsafe fn store(&self, share: Share, item: impl Fn(usize) -> T) {
        let width = share.shape.width;
        // SAFETY: as in `fetch`, and the indices are this thread's alone.
        unsafe {
            if let Some(piece) = self.piece(share) {
                for round in 0..share.shape.rounds {
                    let mut run = Items::new();
                    for k in 0..width {
                        run.set(k, item(round * width + k));
                    }
                    copy_run(self.0.at(share.index(round * width)), run.as_mut_ptr(), width, piece);
                }
            } else {
                let first = self.first(share);
                for k in share.slots() {
                    if share.has(k) {
                        padding::write_whole(first.wrapping_add(share.distance(k)), item(k));
                    }
                }
            }
        }
    }
}

impl<T: Plain> Columns for Memory<T> {
    fn allocate<E>(len: usize, allocate: &mut impl FnMut(Layout, usize) -> Result<*mut u8, E>) -> Result<Self, E> {
        allocate(Layout::new::<T>(), len).map(|first| Self::new(first.cast()))
    }
}

/// A column whose first item is aligned to 16 bytes, and which is only fetched at multiples of a run.
///
/// Its loads need no other way for misaligned runs. Where a thread fetches several shares, ptxas may make the wide load
/// of one wait for that way of the one before.
#[derive(Clone, Copy)]
pub struct Aligned<T>(pub Memory<T>);

// SAFETY: as for the column.
unsafe impl<T: Plain> Raw for Aligned<T> {
    type Item = T;
    const FOOTPRINT: Footprint = Footprint::column::<T>();
}

impl<T: Plain> Read for Aligned<T> {
    type Fetched = Items<T>;

    #[inline]
    unsafe fn get(&self, i: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.get(i) }
    }

    #[inline]
    unsafe fn fetch(&self, share: Share) -> Items<T> {
        // SAFETY: the caller's promise, and the runs are aligned.
        unsafe { self.0.fetch_in(share, Memory::<T>::piece_if_aligned(share)) }
    }

    #[inline]
    unsafe fn item(&self, fetched: &Items<T>, share: Share, k: usize) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.item(fetched, share, k) }
    }
}
