//! The harness of the other tests notices a failure, shrinks its input and prints it.

mod support;

use proptest::collection::vec;
use proptest::prelude::any;
use scramjet::prelude::*;
use support::{SHRINK_STEPS, for_all, for_any, for_any_with_seed, panic_message, policy};

#[test]
fn a_panic_is_reported_with_the_smallest_input() {
    let said = panic_message(|| {
        for_any(20, (0..100_000u32, 0..100u32), |(a, b)| {
            assert!(a < 777 || b < 5, "both are large");
            Ok(())
        })
    });
    assert_eq!(said, "both are large\nthe smallest failing input found: (777, 5)");
}

#[test]
fn an_error_is_reported_with_the_smallest_input() {
    let copy_into_ten = |len: usize| copy(&Seq, 0..len, &mut [0; 10]);
    let said = panic_message(|| for_any(20, 0..100_000usize, copy_into_ten));
    assert_eq!(said, format!("{}\nthe smallest failing input found: 11", copy_into_ten(11).unwrap_err()));
}

#[test]
fn a_case_shrinks_to_the_first_edge_of_a_tile_that_fails() {
    let said = panic_message(|| {
        for_all(&policy("seq"), |case| {
            assert!(case.len < 100);
            Ok(())
        })
    });
    assert!(said.contains("found: Case { len: 255, spread: 1,"), "{said}");
}

#[test]
fn shrinking_and_the_report_are_bounded() {
    let mut runs = 0;
    let said = panic_message(|| {
        for_any(1, vec(any::<u32>(), 10_000), |_| {
            runs += 1;
            panic!("always")
        })
    });
    assert_eq!(runs, 1 + SHRINK_STEPS);
    assert!(said.len() < 5000 && said.contains("found: [0, ") && said.ends_with("more bytes)"), "{said}");
}

#[test]
fn inputs_follow_from_the_seed() {
    let inputs = |seed| {
        let mut seen = Vec::new();
        for_any_with_seed(seed, 2, any::<u64>(), |input| {
            seen.push(input);
            Ok(())
        });
        seen
    };
    assert!(inputs(1).len() == 2 && inputs(1) == inputs(1) && inputs(1) != inputs(2));
}
