//! What the GPU and CPU benchmarks share with each other and with `baseline/common.cuh`: the inputs and the timing.

pub mod input;
pub mod timing;
