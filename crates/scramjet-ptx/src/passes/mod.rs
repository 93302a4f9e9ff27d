//! Rewrites of a module that several steps need, before host IR can be optimised as GPU code.

pub mod cuda_std;
pub mod host_state;
pub mod inline;
pub mod retarget;
pub mod size;
