//! The results of the binary searches, against plain models.

#[path = "../support/mod.rs"]
mod support;

mod all;
mod searchsorted;

scramjet::kernels!();
