//! Runs GPU kernels on the CPU, and checks them. This crate is internal to `scramjet` and changes with any release.
//!
//! Each GPU thread is a fiber on the calling thread. It runs until an intrinsic hands control back to the scheduler,
//! which has one file for each level of the hardware: `grid` chooses among blocks, `block` among warps and `warp` among
//! lanes. Every choice comes from the seed, so a run can be repeated.
//!
//! Memory is sequentially consistent here, so a missing fence goes unnoticed.

mod block;
mod fiber;
mod grid;
mod intrinsics;
mod memory;
mod panics;
mod shared;
mod stacks;
mod warp;

pub use memory::{Guarded, POISON};
pub use panics::Panic;

use scramjet_kernels::entry::{Geometry, Kernel};
use std::ops::Range;

/// What a launch chooses at run time.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// The grid has fewer than 2^32 blocks.
    pub geometry: Geometry,
    /// What a block may have, with its arrays of fixed size.
    pub most_shared_bytes: usize,
    /// What the `place` intrinsic gives.
    pub place: u32,
    /// Decides the order in which blocks, warps and lanes run.
    pub seed: u64,
}

/// Why a launch failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LaunchError {
    /// A thread panicked. The others have finished, or have stopped where they might have needed its values.
    #[error("a thread panicked at {}:{}: {}", .0.file, .0.line, .0.message)]
    Panic(Panic),
    /// Some threads wait at a barrier that others have left behind.
    #[error("not all threads of block {block} reach the same barrier")]
    BarrierNotReached {
        /// The block.
        block: u32,
    },
    /// Some lanes wait at a warp operation that others do not come to.
    #[error("not all lanes of warp {warp} in block {block} reach the same warp operation")]
    WarpDiverged {
        /// The block.
        block: u32,
        /// The warp.
        warp: u32,
    },
    /// Every thread that has started waits for another.
    #[error("deadlock: every running block waits for another (blocks may start in any order, and few run at once)")]
    Deadlock,
    /// A thread keeps reading device memory, and never calls `pause`. After a panic it would not stop.
    #[error("a thread of block {block} waits for another block without `pause`, and so would not stop after a panic")]
    WaitWithoutPause {
        /// The block.
        block: u32,
    },
    /// A block wrote just before or after its shared memory.
    #[error("block {block} wrote outside its shared memory")]
    SharedOverrun {
        /// The block.
        block: u32,
    },
    /// An intrinsic was given an address that a GPU would refuse.
    #[error("an atomic or 16-byte access in block {block} is misaligned, or in the wrong kind of memory")]
    BadAddress {
        /// The block.
        block: u32,
    },
    /// A user's own kernel broke a rule. The text says which, and where.
    #[error("{0}")]
    Misuse(String),
    /// A block asked for more shared memory than it can have.
    #[error("a block needs {needed} {resource}, and the limit is {limit}")]
    LimitExceeded {
        /// What is counted.
        resource: &'static str,
        /// How much of it.
        needed: usize,
        /// How much there is.
        limit: usize,
    },
    /// A kernel tried to launch another.
    #[error("a kernel cannot launch a kernel")]
    Nested,
    /// There was no memory for a stack, or for a block's shared memory.
    #[error("out of memory: could not allocate {bytes} bytes")]
    OutOfMemory {
        /// The size of the request.
        bytes: usize,
    },
}

/// A kernel without its type, so that the scheduler is compiled only once.
struct Program<'a> {
    launch: Launch,
    /// If only these blocks are to run. They then run one by one, and their shared memory is not watched.
    part: Option<Range<u32>>,
    body: &'a dyn Fn(),
}

/// Runs a grid to its end.
///
/// # Safety
/// The conditions on the kernel's fields hold for this grid.
pub unsafe fn launch<K: Kernel>(kernel: &K, launch: Launch) -> Result<(), LaunchError> {
    // SAFETY: the scheduler calls this once for each thread of the grid; the rest is the caller's promise.
    let body = &|| unsafe { kernel.enter() };
    grid::run(&Program { launch, part: None, body })
}

/// Runs some blocks of a grid, in order, and without looking for races.
///
/// # Safety
/// As for [`launch`]. No block waits for another, and each is run once.
pub unsafe fn run_blocks<K: Kernel>(kernel: &K, launch: Launch, blocks: Range<u32>) -> Result<(), LaunchError> {
    // SAFETY: as in `launch`.
    let body = &|| unsafe { kernel.enter() };
    grid::run(&Program { launch, part: Some(blocks), body })
}
