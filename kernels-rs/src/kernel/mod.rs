//! The kernels, each with its default tuning at the top of its file.
//!
//! A kernel's fields come with conditions, which whoever launches it upholds: indices below the stated lengths are
//! live, scratch is as large as its docs say, and the grid is the one that the kernel's `blocks` gives.
//! Only a kernel's `run` calls its private `unsafe fn`s, so their contracts take those conditions for granted.

#[macro_use]
mod tuning;

pub mod bucket;
pub mod copy_back;
pub mod expand;
pub mod find;
pub mod flat_select;
pub mod fold;
pub mod fold_chunks;
pub mod for_each;
pub mod gather;
mod grid_stride;
pub mod group;
pub mod histogram;
pub mod launch;
pub mod least;
pub mod merge;
pub mod merge_sort;
mod prefetch;
pub mod progress;
pub mod radix_count;
pub mod radix_head_start;
pub mod radix_pass;
pub mod radix_routes;
pub mod radix_shortcut;
pub mod rank_sort;
pub mod reduce;
pub mod reduce_by_key;
mod runs;
pub mod sample_tree;
pub mod scan;
pub mod search_rows;
pub mod search_tree;
pub mod segmented_merge;
pub mod segmented_reduce;
pub mod segmented_scan;
pub mod segmented_sort;
pub mod segmented_transform;
pub mod select;
pub mod set_operation;
pub mod shortened;
pub mod signal;
mod spans;
pub mod splits;
pub mod surveyed;
pub mod three_way;
mod window;
pub mod zero;

pub use set_operation::{Keep, SetRule};
pub use splits::Sides;
pub use tuning::{Parameters, Tuning, WithThreads};
