//! Every algorithm against a plain model, under every policy: first by family, and then by risk.

#[path = "../support/mod.rs"]
mod support;

mod case;
mod harness;
mod items;

mod adaptors;
mod elementwise;
mod memory;
mod merge;
mod moving;
mod reduce;
mod scan;
mod search;
mod select;
mod sets;
mod sort;

mod calls;
mod floats;
mod huge;
mod lawless;
mod lengths;
mod panics;
mod sizes;

scramjet::kernels!();
