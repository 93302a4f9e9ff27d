//! The primitives: the few jobs that every algorithm is composed from.
//!
//! A primitive is a struct of raw ranges and closures. `OnCpu` runs it for `Seq` and `Par`, and `OnGpu` for
//! `Cuda` and `Sim`. Running one is `unsafe`, and the conditions are these, with those at each struct: every index
//! below the stated lengths is live, and an output overlaps an input only where the struct allows it. Any length may be
//! 0. Closures may misbehave in any safe way.

mod expand;
mod find;
mod flat_select;
mod fold;
mod for_each;
mod gather;
mod group;
mod histogram;
mod judged;
mod launch;
mod least;
mod merge;
mod merge_sort;
mod partition;
mod radix_sort;
mod reduce;
mod reduce_by_key;
mod scan;
mod search;
mod segmented;
mod segmented_sort;
mod select;
mod set_operation;
mod shortened;
mod surveyed;
mod three_way;

pub use expand::Expand;
pub use find::Find;
pub use flat_select::FlatSelect;
pub use fold::Fold;
pub use for_each::ForEach;
pub use gather::Gather;
pub use group::{CopyAndGroup, Group};
pub use histogram::Histogram;
pub use judged::{Judged, TryEach};
pub use launch::Launch;
pub use least::Least;
pub use merge::Merge;
pub use merge_sort::MergeSort;
pub use partition::Partition;
pub use radix_sort::{RadixSort, SortedCopy};
pub use reduce::Reduce;
pub use reduce_by_key::ReduceByKey;
pub use scan::Scan;
pub use search::Search;
pub use segmented::{ChunkReduce, SegmentPosition, SegmentedReduce, SegmentedScan, SegmentedTransform};
pub use segmented_sort::{SegmentedSort, SortedChunks};
pub use select::Select;
pub use set_operation::SetOperation;
pub use shortened::{Remade, Shorten, Shortened};
pub use surveyed::Surveyed;
pub use three_way::ThreeWay;

use scramjet_kernels::Plain;
use scramjet_kernels::range::Read;

/// A job and what it gives back.
pub trait Job: Plain {
    /// A count, a position or a sum; `()` if there is only the output range.
    type Output: Plain;
}
