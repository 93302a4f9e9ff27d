//! Scramjet's algorithms on many GPUs and machines.
//!
//! As with MPI, every *rank* runs the same program on its own *part* of the data, which is an ordinary range under an
//! ordinary policy. A call gives what one machine would for the parts joined in rank order.
//!
//! ```
//! use scramjet::prelude::*;
//!
//! let parts = scramjet_cluster::threads(2, |cluster| {
//!     let on = Seq; // Or Cuda::new(cluster.rank())?.
//!     let mut part = Vector::from_slice(&on, [&[9, 2, 7][..], &[4]][cluster.rank()])?;
//!     assert_eq!(cluster.sum(on.iter(&part))?, 22);
//!     cluster.sort(&on, &mut part)?;
//!     Ok(part.to_vec()?)
//! })?;
//! assert_eq!(parts, [[2, 4], [7, 9]]);
//! # Ok::<(), scramjet_cluster::Error>(())
//! ```
//!
//! | engine | ranks are | started by |
//! |---|---|---|
//! | threads | threads of this process | [`threads`] |
//! | MPI | those of a communicator | `Cluster::mpi`, with the feature `mpi` |
//! | NCCL | processes with a GPU each | `Cluster::nccl` or `Cluster::with_nccl`, with the feature `nccl` |
//!
//! All ranks must make the same calls on their [`Cluster`], in the same order. If a call fails or panics on one rank,
//! it is an [`Error`] on all, and the next call works. `docs/cluster.md` is the manual.

#![expect(private_bounds, reason = "a sealed trait keeps its workings in a `pub(crate)` supertrait")]

mod algorithm;
mod call;
mod cluster;
mod cuts;
mod engine;
mod error;
mod exchange;
mod item;
mod start;

pub use algorithm::Grouped;
pub use bytemuck;
pub use cluster::{Cluster, MOST_RANKS, Traffic};
#[cfg(feature = "nccl")]
pub use engine::NcclId;
pub use error::{Error, Result};
pub use item::{Bytes, Item};
#[cfg(feature = "mpi")]
pub use mpi;
pub use start::threads;

use scramjet::__private::cluster as internal;

/// Makes doctests of the programs in the manual.
#[cfg(all(doctest, feature = "mpi", feature = "nccl"))]
#[doc = include_str!("../../../docs/cluster.md")]
mod manual {}
