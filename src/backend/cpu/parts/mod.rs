//! What the primitives are built from. It uses none of their files.

pub mod chained_scan;
pub mod double_buffer;
pub mod merge_path;
pub mod parallel_for;
pub mod prefetch;
pub mod radix_passes;
pub mod scan_in_output;
pub mod scratch;
