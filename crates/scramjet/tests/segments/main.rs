//! Segmented algorithms, run lengths, three-way partition, batched copy and selection by rank, against plain models.

#[path = "../../../../examples/testing/mod.rs"]
mod testing;

mod cases;

scramjet::kernels!();

mod folds;
mod moves;
mod overloads;
mod ranks;
mod sorts;
