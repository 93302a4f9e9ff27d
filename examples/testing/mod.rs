//! What the tests of the examples share.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

/// Makes a test of each named `fn(&Auto) -> Result<()>` under each policy. Through `Auto`, it is compiled only once.
macro_rules! under_every_policy {
    ($($check:ident),*) => {$(
        mod $check {
            use scramjet::{Auto, Cuda, Par, Result, Seq, Sim};

            #[test]
            fn seq() -> Result<()> {
                super::$check(&Auto::of(&Seq))
            }

            #[test]
            fn par() -> Result<()> {
                super::$check(&Auto::of(&Par))
            }

            #[test]
            fn sim() -> Result<()> {
                super::$check(&Auto::of(&Sim::new()))
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn cuda() -> Result<()> {
                super::$check(&Auto::of(&Cuda::new(0)?))
            }
        }
    )*};
}
pub(crate) use under_every_policy;

/// Calls `check` with `cases` inputs, which are the same on every run.
pub fn for_some<S: Strategy>(cases: usize, inputs: S, mut check: impl FnMut(S::Value) -> scramjet::Result<()>) {
    let mut runner = TestRunner::deterministic();
    for _ in 0..cases {
        check(inputs.new_tree(&mut runner).unwrap().current()).unwrap();
    }
}
