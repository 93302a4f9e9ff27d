//! Thrust's algorithms for Rust.
