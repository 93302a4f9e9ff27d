//! Policies: where a call runs, and where its data lives.

mod auto;
mod backend;
mod cpu;
mod cuda;
mod sim;
mod wrappers;

pub use auto::{Auto, PolicyKind};
pub(crate) use backend::Backend;
pub use cpu::{Par, Seq};
pub use cuda::{Allocator, Cuda};
pub use sim::Sim;
pub(crate) use wrappers::Loading;

use crate::base::Space;
use core::fmt::Debug;

/// Where an algorithm runs. Every algorithm takes one as its first argument.
///
/// A policy is cheap to clone, and many threads may share one. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Clone + Debug + Send + Sync))]
pub trait Policy: Backend + Clone + Debug + Send + Sync {
    /// The kind of memory that this policy works on.
    type Space: Space;
}
