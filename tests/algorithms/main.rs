//! The results of each algorithm against a plain model, under every policy.

#[path = "../support/mod.rs"]
mod support;

mod adjacent;
mod all;
mod argsort;
mod batched_copy;
mod copy;
mod count;
mod extrema;
mod fill;
mod find;
mod for_each;
mod gather;
mod heap;
mod histogram;
mod merge;
mod mismatch;
mod partition;
mod rank;
mod reduce;
mod reduce_by_key;
mod remove;
mod replace;
mod reproducible_sum;
mod reverse;
mod rotate;
mod run_length;
mod scan;
mod scan_by_key;
mod select;
mod set;
mod sort;
mod sorted;
mod three_way;
mod transform;
mod unique;

scramjet::kernels!();
