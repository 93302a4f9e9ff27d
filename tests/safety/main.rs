//! What holds for every primitive, whatever the caller does and however large the input is.

#[path = "../support/mod.rs"]
mod support;

mod chains;
mod composites;
mod extremes;
mod hostile;
mod jobs;
mod meter;
mod resources;
mod scratch;
mod threads;
mod trial;

scramjet::kernels!();
