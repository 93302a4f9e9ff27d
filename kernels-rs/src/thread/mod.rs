//! What one thread does alone.

pub mod intrinsics;
