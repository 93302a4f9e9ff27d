//! Lazy ranges, vectors and views, under every policy.

#[path = "../support/mod.rs"]
mod support;

mod adaptors;
mod casts;
mod memory;
mod rows;
mod vector;

scramjet::kernels!();
