//! Routines of several jobs that still need `unsafe`, and so cannot be algorithms.

pub(super) mod concatenation;
pub(super) mod known_order;
pub(super) mod loop_state;
pub(super) mod parts;
pub(super) mod repeat;
pub(super) mod run_lengths;
pub(super) mod scan_select;
pub(super) mod transfer;
