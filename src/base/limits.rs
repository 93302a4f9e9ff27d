//! The rules of a launch that `Cuda` and `Sim` share, so that they refuse the same calls in the same words.

use crate::{Error, Result};
use core::alloc::Layout;
use scramjet_kernels::entry::{Geometry, Kernel, kernel_id};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_sim::{LaunchError, Panic};

/// Every allocation on a device is aligned to at least this.
pub const ALIGNMENT: usize = 256;

/// The shared memory that a block can have on the GPUs with the most.
pub const HOPPER_SHARED_BYTES: usize = 227 << 10;

pub const MOST_BLOCKS: usize = i32::MAX as usize;

/// What is left of a GPU's 32,764 bytes of parameters after the panic slot, the stop word and the place.
const MOST_KERNEL_BYTES: usize = 32_744;

/// What a launch needs to know of a kernel's type. With it, the code that launches is compiled only once.
#[derive(Clone, Copy)]
pub struct Needs {
    pub id: u64,
    pub bytes: usize,
    pub threads: usize,
    pub resident_blocks: usize,
    pub shared_bytes: usize,
    /// The sizes along y and z of the grid, and of a block.
    pub later_axes: [[u32; 2]; 2],
}

impl Needs {
    #[inline]
    pub fn of<K: Kernel>() -> Self {
        Self {
            id: kernel_id::<K>(),
            bytes: size_of::<K>(),
            threads: K::THREADS,
            resident_blocks: K::RESIDENT_BLOCKS,
            shared_bytes: K::SHARED_BYTES,
            later_axes: [[1; 2]; 2],
        }
    }

    /// These needs, for a kernel whose launch chooses its sizes.
    pub fn of_geometry(self, geometry @ Geometry { blocks, threads, shared_bytes }: Geometry) -> Self {
        let later_axes = [blocks, threads].map(|[_, y, z]| [y, z]);
        Self { threads: geometry.thread_count(), shared_bytes, later_axes, ..self }
    }

    /// The sizes of a launch with so many blocks along x.
    #[inline]
    pub fn geometry(self, blocks: u32) -> Geometry {
        let Self { threads, shared_bytes, later_axes: [[high, deep], [y, z]], .. } = self;
        Geometry { blocks: [blocks, high, deep], threads: [threads as u32 / (y * z), y, z], shared_bytes }
    }

    /// Whether the launch has chosen the sizes, and not the kernel.
    #[inline]
    pub fn is_open(self) -> bool {
        self.resident_blocks == 0
    }

    /// The most threads that the code must allow for. Fewer than 256 would get no more registers each.
    #[inline]
    pub fn most_threads(self) -> usize {
        if self.is_open() { self.threads.next_power_of_two().max(256) } else { self.threads }
    }

    /// Refuses a kernel that does not fit a device whose blocks may have `most_shared_bytes`.
    #[inline]
    pub fn check(self, most_shared_bytes: usize) -> Result<()> {
        within("bytes for its ranges and what its closures capture", self.bytes, MOST_KERNEL_BYTES)?;
        let shared =
            if self.is_open() { "bytes of shared memory" } else { "bytes of shared memory for items of this size" };
        within(shared, self.shared_bytes, most_shared_bytes)
    }
}

/// Refuses a grid that is larger than a GPU can have.
pub fn check_grid(blocks: usize) -> Result<()> {
    within("blocks of threads", blocks, MOST_BLOCKS)
}

#[inline]
pub fn within(resource: &'static str, needed: usize, limit: usize) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(Error::LimitExceeded { resource, needed, limit }) }
}

/// The layout of scratch for `len` items.
pub fn scratch_layout(item: Layout, len: usize) -> Result<Layout> {
    let bytes = item.pad_to_align().size().saturating_mul(len);
    Layout::from_size_align(bytes, item.align().max(ALIGNMENT)).map_err(|_| Error::OutOfMemory { bytes })
}

/// The error for a launch that the simulator's scheduler has stopped.
pub fn launch_error(failure: LaunchError, kernel: &'static str, seed: u64) -> Error {
    match failure {
        LaunchError::Panic(Panic { file, line, column, message }) => Error::Panicked { file, line, column, message },
        LaunchError::OutOfMemory { bytes } => Error::OutOfMemory { bytes },
        LaunchError::LimitExceeded { resource, needed, limit } => Error::LimitExceeded { resource, needed, limit },
        failure => Error::CheckFailed { reason: failure.to_string(), kernel, seed },
    }
}

/// The error for what a call's fault slot holds.
pub fn check_fault(fault: Fault) -> Result<()> {
    let (Some(kind), Fault { needed, room, .. }) = (fault.kind(), fault) else { return Ok(()) };
    Err(match kind {
        KernelFault::LawlessOrder => Error::LawlessOrder {},
        KernelFault::UnsteadyKey => Error::UnsteadyKey {},
        KernelFault::OutputTooShort => Error::OutputTooShort { needed, len: room },
        KernelFault::TooManyRows => {
            Error::LimitExceeded { resource: "rows from a `flat_map` into a `Counted`", needed, limit: room }
        }
        KernelFault::RangesTooLong => {
            Error::invalid_argument("`flat_map` or `join` gives more items than a `usize` can count")
        }
        KernelFault::EndlessRange => Error::invalid_argument(
            "the closure of `flat_map` gave a range that has no end: give it one with `take(n)`",
        ),
        KernelFault::IllFormedRange => Error::invalid_argument(
            "the closure of `flat_map` gave a zip of different lengths, a step of 0, the reverse of a range with no \
             end, or a view of memory that the policy cannot reach",
        ),
        KernelFault::FromFailedQueue => Error::invalid_argument("a vector was handed over by a queue that had failed"),
        KernelFault::OffsetOutside => {
            let limit = if room == usize::MAX { String::new() } else { format!(": the range has {room} items") };
            Error::invalid_argument(format!("the offset at index {needed} is negative or too large{limit}"))
        }
        KernelFault::OffsetFalls => Error::invalid_argument(format!(
            "offsets must not fall, but the one at index {needed} is less than the one before it"
        )),
        KernelFault::IllFormedCopy => {
            Error::invalid_argument("a start or a length of a copy is negative, or too large for a `usize`")
        }
        KernelFault::CopyOutside => {
            Error::invalid_argument(format!("a copy reads up to index {needed}, but the input has {room} items"))
        }
    })
}

/// What a call reports, given the first panic of its kernels. A fault that is raised ends in a panic, and explains it.
pub fn explain(panic: Result<()>, fault: Fault) -> Result<()> {
    if fault.is_raised() { check_fault(fault).and(panic) } else { panic.and(check_fault(fault)) }
}
