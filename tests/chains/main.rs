//! Chains against `std`'s iterators and itertools, under every policy.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod calls;
mod grouped;
mod join;
mod steps;
mod values;
mod vectors;

scramjet::kernels!();
