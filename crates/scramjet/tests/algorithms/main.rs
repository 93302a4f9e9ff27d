//! Every algorithm against a plain model, under every policy: first by family, and then by risk.
//!
//! A test is named `module::policy::function`. `SCRAMJET_TEST_SMALL=1` leaves out the long inputs of the GPU tests, for
//! tools that slow kernels down.

#[macro_use]
mod harness;
mod case;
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
