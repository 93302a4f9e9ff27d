//! What the lanes of a warp do together.

use super::{Block, note};
use crate::Plain;
use core::mem::MaybeUninit;
use scramjet_kernels::thread::intrinsics::{self, Event};
use scramjet_kernels::thread::{self, LANES};
use scramjet_kernels::warp;

/// 32 adjacent threads of a block, which are its lanes. The last warp has fewer if the block does not divide evenly.
///
/// All lanes must make each call together, but for those that only give an index or a size.
#[derive(Clone, Copy, Debug)]
pub struct Warp<'b>(pub(super) &'b Block);

impl Block {
    /// This thread's warp.
    ///
    /// ```
    /// # use scramjet::{Grid, block::Global, launch, prelude::*};
    /// let mut swapped = [0; 4];
    /// let out = Global::new(&Par, &mut swapped)?;
    /// // SAFETY: all lanes come to the shuffle, and each writes its own item.
    /// unsafe {
    ///     launch(&Par, Grid::new(1, 4), move |block| {
    ///         let i = block.thread();
    ///         block.write(out, i, block.warp().shuffle(10 * i, i ^ 1));
    ///     })
    /// }?;
    /// assert_eq!(swapped, [10, 0, 30, 20]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[inline]
    pub fn warp(&self) -> Warp<'_> {
        Warp(self)
    }
}

impl Warp<'_> {
    /// The index of this warp in its block.
    #[inline]
    pub fn index(self) -> usize {
        thread::warp()
    }

    /// The index of this thread in the warp.
    #[inline]
    pub fn lane(self) -> usize {
        thread::lane()
    }

    /// The number of lanes.
    #[inline]
    pub fn lanes(self) -> usize {
        (self.0.threads() as u32).wrapping_sub((self.index() * LANES) as u32).min(LANES as u32) as usize
    }

    /// Waits for all lanes. Each then sees what the others wrote before, which no other method here ensures.
    #[doc(alias = "__syncwarp")]
    #[track_caller]
    #[inline]
    pub fn sync(self) {
        note(Event::WarpBarrier, core::ptr::null());
        // SAFETY: the contract of the launch.
        unsafe { intrinsics::warp_barrier() }
    }

    /// The value of lane `from`, or this lane's own if there is no such lane. Each lane may name another.
    #[doc(alias = "__shfl_sync", alias = "__shfl_xor_sync")]
    #[track_caller]
    #[inline]
    pub fn shuffle<T: Plain>(self, value: T, from: usize) -> T {
        self.meet();
        // SAFETY: the contract of the launch, and the lane is one that has a value.
        unsafe {
            warp::shuffle(MaybeUninit::new(value), if from < self.lanes() { from } else { self.lane() }).assume_init()
        }
    }

    /// The value of the lane `delta` below, or this lane's own if there is none.
    #[doc(alias = "__shfl_up_sync")]
    #[track_caller]
    #[inline]
    pub fn shuffle_up<T: Plain>(self, value: T, delta: usize) -> T {
        self.shuffle(value, self.lane().checked_sub(delta).unwrap_or(LANES))
    }

    /// The value of the lane `delta` above, or this lane's own if there is none.
    #[doc(alias = "__shfl_down_sync")]
    #[track_caller]
    #[inline]
    pub fn shuffle_down<T: Plain>(self, value: T, delta: usize) -> T {
        self.shuffle(value, self.lane().saturating_add(delta))
    }

    /// One bit for each lane that passes `true`.
    #[doc(alias = "__ballot_sync")]
    #[track_caller]
    #[inline]
    pub fn ballot(self, flag: bool) -> u32 {
        self.meet();
        // SAFETY: the contract of the launch.
        unsafe { intrinsics::ballot(flag) }
    }

    /// Whether any lane passes `true`.
    #[track_caller]
    #[inline]
    pub fn any(self, flag: bool) -> bool {
        self.ballot(flag) != 0
    }

    /// Whether all lanes pass `true`.
    #[track_caller]
    #[inline]
    pub fn all(self, flag: bool) -> bool {
        !self.any(!flag)
    }

    /// Comes before each operation of all lanes.
    #[track_caller]
    #[inline]
    pub(super) fn meet(self) {
        note(Event::WarpOperation, core::ptr::null());
    }
}
