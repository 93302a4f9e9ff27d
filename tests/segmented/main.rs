//! Segmented algorithms, run lengths, three-way partition, batched copy and selection by rank, against plain models.

#[path = "../support/mod.rs"]
mod support;

mod cases;

scramjet::kernels!();

mod folds;
mod moves;
mod overloads;
mod ranks;
mod sorts;
