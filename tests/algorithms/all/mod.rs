//! What holds for the results and errors of all algorithms. These tests share the kernels of those beside them.

mod calls;
mod costly;
mod floats;
mod huge;
mod lawless;
mod lengths;
mod panics;
mod sizes;
