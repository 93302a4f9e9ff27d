//! What the primitives are built from: the ways to share work among threads, scratch, and the radix sort's loops.

pub mod chained_scan;
pub mod costly;
pub mod double_buffer;
pub mod merge_path;
pub mod parallel_for;
pub mod prefetch;
pub mod radix_passes;
pub mod scan_in_output;
pub mod scratch;
pub mod segments;

use super::*;
