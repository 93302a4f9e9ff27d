//! Lazy ranges, vectors and views, under every policy.

#[path = "../support/mod.rs"]
mod support;

mod adaptors;
mod memory;

scramjet::kernels!();
