//! Segmented algorithms, run lengths, three-way partition, batched copy and selection by rank, against plain models.

mod cases;

scramjet::kernels!();

/// Makes each function of a policy two tests: one under `Seq`, `Par` and `Sim`, and one on a GPU.
macro_rules! under_every_policy {
    ($($check:ident),* $(,)?) => {$(
        mod $check {
            use scramjet::prelude::*;

            #[test]
            fn on_the_cpu() {
                [Auto::of(&Seq), Auto::of(&Par), Auto::of(&Sim::with_seed(5))].iter().for_each(super::$check);
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn on_a_gpu() {
                super::$check(&"cuda".parse().unwrap());
            }
        }
    )*};
}

mod folds;
mod moves;
mod overloads;
mod ranks;
mod sorts;
