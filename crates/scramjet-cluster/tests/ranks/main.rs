//! Each check is a program for all ranks, and runs on every engine.

mod faults;
mod launch;
#[cfg(feature = "mpi")]
mod on_mpi;
#[cfg(feature = "nccl")]
mod on_nccl;
mod on_threads;
mod results;
mod split;
#[path = "../../../../tests/support/mod.rs"]
mod support;

scramjet::kernels!();
