//! How each primitive is run: as loops on the CPU, and as kernels on a GPU or in the simulator.

pub mod cpu;
pub mod gpu;
mod heap;
mod pinned;
pub mod queue;
mod storage;
mod wrappers;

pub use heap::Heap;
pub use pinned::PinnedHeap;
pub use storage::Storage;
pub use wrappers::{InArena, Tuned};

/// A job that every policy can run.
pub trait Primitive: cpu::OnCpu + gpu::OnGpu {}
impl<J: cpu::OnCpu + gpu::OnGpu> Primitive for J {}
