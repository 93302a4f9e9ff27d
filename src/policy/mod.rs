//! Policies: where a call runs, and where its data lives.

mod auto;
mod backend;
mod cpu;
mod cuda;
mod iter;
mod sim;
mod wrappers;

pub use auto::{Auto, PolicyKind};
pub(crate) use backend::Backend;
pub use cpu::{Par, Seq};
pub use cuda::{Allocator, Cuda};
pub use iter::{Iter, Start};
pub use sim::Sim;
pub(crate) use wrappers::Loading;

use crate::base::Space;
use crate::range::Input;
use core::fmt::Debug;

/// Where an algorithm runs. Every algorithm takes one as its first argument.
///
/// A policy is cheap to clone, and many threads may share one. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Clone + Debug + Send + Sync))]
pub trait Policy: Backend + Clone + Debug + Send + Sync {
    /// The kind of memory that this policy works on.
    type Space: Space;

    /// Starts a [chain](crate::iter) over anything that an algorithm can read.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[3, 8, 5]).filter(|x| x > 4).map(|x| x * x).sum()?, 89);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    fn iter<I: Input<Self::Space>>(&self, input: I) -> Iter<'_, Self, Start<I::Range>> {
        Iter { on: self, stage: Start(input.into_range()) }
    }
}
