//! Kernels of your own, for a step that no algorithm covers. [`launch`] runs a closure in each thread of a [`Grid`].
//!
//! The closure gets its [`Block`], with indices, [`Shared`] memory, barriers and its [`Warp`]. It reads any range that
//! it captures, and writes through a [`Global`]. `docs/kernels.md` is the guide.
//!
//! ```
//! use scramjet::block::Global;
//! use scramjet::prelude::*;
//! use scramjet::{Grid, launch};
//!
//! // The sum of each row of 100 numbers.
//! let on = Sim::new();
//! let (numbers, mut sums) = (counting(0u32), Vector::filled(&on, 3, 0)?);
//! let out = Global::new(&on, &mut sums)?;
//! // SAFETY: all threads come to the reduction, and one of each block writes.
//! unsafe {
//!     launch(&on, Grid::new(3, 100), move |block| {
//!         let sum = block.reduce(numbers.at(block.global_thread()), op::plus);
//!         if block.thread() == 0 {
//!             block.write(out, block.index(), sum);
//!         }
//!     })
//! }?;
//! assert_eq!(sums.to_vec()?, [4950, 14950, 24950]);
//! # Ok::<(), scramjet::Error>(())
//! ```

pub mod approx;

mod fold;
mod global;
mod grid;
mod launch_kernel;
mod shared;
mod sort;
mod warp;

pub use global::Global;
pub use grid::{Dimensions, Grid};
pub use shared::Shared;
pub use warp::Warp;

use crate::{Plain, Policy, Result, checked};
use core::cell::Cell;
use core::fmt;
use core::panic::Location;
use scramjet_kernels::thread::intrinsics::{self, Event};

/// Calls `kernel` once in each thread of a grid. The threads of a block run together, and blocks in any order.
///
/// It works under every policy. Under a [`Queued`](crate::Queued) one it does not wait. See [`block`](self) for an
/// example.
///
/// # Safety
/// 1. All threads of a block reach each barrier, and all lanes of a warp each warp operation: the same call, as often.
/// 2. A barrier lies between a write to shared memory and another thread's use of that item, or within a warp a
///    [`sync`](Warp::sync). Atomic operations need none between each other.
/// 3. No item of shared memory is read before it has been written.
/// 4. The second rule holds for a [`Global`] too. So no block uses an item that another writes.
/// 5. A thread waits for others only as in the first rule, and holds nothing there whose drop matters.
///
/// [`Sim`](crate::Sim) checks the first three, and its error gives the line.
///
/// # Errors
/// [`LimitExceeded`](crate::Error::LimitExceeded) if the grid or its shared memory is too large.
/// [`InvalidArgument`](crate::Error::InvalidArgument) if a block has no threads, or a size is negative.
/// [`Panicked`](crate::Error::Panicked) if a thread panics, under `Seq` and `Par` too.
#[doc(alias = "__global__", alias = "cudaLaunchKernel")]
#[scramjet_macros::algorithm]
pub unsafe fn launch<P: Policy>(on: &P, grid: Grid, kernel: impl Fn(&Block) + Plain) -> Result<()> {
    fn with_block(kernel: impl Fn(&Block) + Plain) -> impl Fn() + Plain {
        move || kernel(&Block { shared_taken: Cell::new(0) })
    }
    // SAFETY: the caller's promise, and the geometry has been checked.
    unsafe { checked::launch(on, grid.geometry()?, with_block(kernel)) }
}

/// What one thread of a [`launch`] knows of its block, and what the block's threads do together.
///
/// Threads and blocks are also numbered in one dimension, with x changing fastest and z slowest.
pub struct Block {
    /// The bytes of run-time shared memory that have been handed out.
    shared_taken: Cell<usize>,
}

/// Tells the simulator what this thread is about to do, at the caller's line.
#[track_caller]
#[inline]
fn note(event: Event, address: *const u8) {
    // SAFETY: it is a location, and only a thread of a launch has a `Block`.
    unsafe { intrinsics::note(event, address, core::ptr::from_ref(Location::caller()).cast()) }
}

#[inline]
fn along_each_axis(number: impl Fn(u32) -> u32) -> [usize; 3] {
    [number(0) as usize, number(1) as usize, number(2) as usize]
}

impl Block {
    /// The index of this thread in its block.
    #[inline]
    pub fn thread(&self) -> usize {
        intrinsics::thread() as usize
    }

    /// The number of threads in a block.
    #[inline]
    pub fn threads(&self) -> usize {
        let [x, y, z] = self.threads_3d();
        (x as u32).wrapping_mul(y as u32).wrapping_mul(z as u32) as usize
    }

    /// The index of this block in the grid.
    #[inline]
    pub fn index(&self) -> usize {
        let ([x, y, z], [width, height, _]) = (self.index_3d().map(|n| n as u32), self.blocks_3d().map(|n| n as u32));
        z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x) as usize
    }

    /// The number of blocks in the grid.
    #[inline]
    pub fn blocks(&self) -> usize {
        let [x, y, z] = self.blocks_3d();
        (x as u32).wrapping_mul(y as u32).wrapping_mul(z as u32) as usize
    }

    /// The index of this thread in the grid: `index() * threads() + thread()`.
    #[inline]
    pub fn global_thread(&self) -> usize {
        self.index().wrapping_mul(self.threads()).wrapping_add(self.thread())
    }

    /// The x, y and z of this thread in its block.
    #[doc(alias = "threadIdx")]
    #[inline]
    pub fn thread_3d(&self) -> [usize; 3] {
        along_each_axis(|axis| intrinsics::thread_along(axis))
    }

    /// The size of a block along x, y and z.
    #[doc(alias = "blockDim")]
    #[inline]
    pub fn threads_3d(&self) -> [usize; 3] {
        along_each_axis(|axis| intrinsics::threads_along(axis))
    }

    /// The x, y and z of this block in the grid.
    #[doc(alias = "blockIdx")]
    #[inline]
    pub fn index_3d(&self) -> [usize; 3] {
        along_each_axis(|axis| intrinsics::block_along(axis))
    }

    /// The size of the grid along x, y and z.
    #[doc(alias = "gridDim")]
    #[inline]
    pub fn blocks_3d(&self) -> [usize; 3] {
        along_each_axis(|axis| intrinsics::blocks_along(axis))
    }

    /// Panics unless the block has this size.
    ///
    /// Call it first, with a constant. The size is then a constant in the rest of the kernel, which makes indices and
    /// folds cheaper, and does away with most checks of indices into [`shared`](Self::shared) arrays.
    #[doc(alias = "__launch_bounds__")]
    #[track_caller]
    #[inline]
    pub fn assert_threads(&self, threads: impl Dimensions) {
        let ([x, y, z], found @ [a, b, c]) = (threads.axes().unwrap_or_default(), self.threads_3d());
        assert!(x == a && y == b && z == c, "the kernel is for blocks of {:?} threads, but has {found:?}", [x, y, z]);
    }

    /// Waits for all threads of the block. Each then sees what the others wrote before.
    #[doc(alias = "__syncthreads", alias = "sync_threads")]
    #[track_caller]
    #[inline]
    pub fn barrier(&self) {
        note(Event::Barrier, core::ptr::null());
        // SAFETY: the contract of the launch.
        unsafe { intrinsics::barrier() }
    }

    /// Whether any thread of the block passes `true`. It is also a barrier.
    #[doc(alias = "__syncthreads_or")]
    #[track_caller]
    #[inline]
    pub fn any(&self, flag: bool) -> bool {
        note(Event::Barrier, core::ptr::null());
        // SAFETY: the contract of the launch.
        unsafe { intrinsics::barrier_any(flag) }
    }

    /// Whether all threads of the block pass `true`. It is also a barrier.
    #[doc(alias = "__syncthreads_and")]
    #[track_caller]
    #[inline]
    pub fn all(&self, flag: bool) -> bool {
        !self.any(!flag)
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("index", &self.index_3d()).field("thread", &self.thread_3d()).finish()
    }
}
