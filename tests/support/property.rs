//! Runs a test on generated inputs. If one fails, it looks for a smaller one that fails too, and prints that.

use super::{Outcome, unless_small};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use std::cell::RefCell;

/// How often a test may run again to shrink its input. One run under `Sim` can take a second.
pub const SHRINK_STEPS: u32 = 64;
/// A longer input is cut short in the report. To get all of it, run the test again: it has the same inputs.
const REPORTED_CHARS: usize = 4000;

/// Calls `test` with `cases` inputs, which are the same on every run. It fails by a panic or by an `Err`.
#[track_caller]
pub fn for_any<S: Strategy>(cases: u32, inputs: S, test: impl FnMut(S::Value) -> Outcome) {
    for_any_with_seed(1, cases, inputs, test);
}

/// As [`for_any`], for a caller that needs different inputs from one strategy.
#[track_caller]
pub fn for_any_with_seed<S: Strategy>(seed: u64, cases: u32, inputs: S, mut test: impl FnMut(S::Value) -> Outcome) {
    run(seed, unless_small(cases, cases.min(2 + cases / 10)), inputs, &mut test);
}

/// `test` is a trait object so that proptest's runner is compiled once for each strategy, and not for each test.
#[track_caller]
fn run<S: Strategy>(seed: u64, cases: u32, inputs: S, test: &mut dyn FnMut(S::Value) -> Outcome) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        max_shrink_iters: SHRINK_STEPS,
        failure_persistence: None,
        ..Config::default()
    };
    let test = RefCell::new(test);
    // Each failure is printed, since the first may be the cause of the others, as when it loses a GPU's context.
    let attempt = |input| Ok(test.borrow_mut()(input).inspect_err(|error| eprintln!("an input gave: {error}"))?);
    match TestRunner::new(config).run(&inputs, attempt) {
        Ok(()) => {}
        Err(TestError::Fail(reason, input)) => {
            let (reason, input) = (shortened(reason.message()), shortened(&format!("{input:?}")));
            panic!("{reason}\nthe smallest failing input found: {input}")
        }
        Err(TestError::Abort(reason)) => panic!("no inputs could be made: {reason}"),
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(REPORTED_CHARS) {
        Some((end, _)) => format!("{}... ({} more bytes)", &text[..end], text.len() - end),
        None => text.into(),
    }
}
