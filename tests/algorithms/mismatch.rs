//! Where two ranges differ.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(mismatches);

fn mismatches(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let a = case.words();
        let mut b = a.clone();
        spoil(case, &mut b, |x| !x);
        b.resize((case.len + case.up_to(2)).saturating_sub(1), 0);
        let (left, right, want) = (up(on, &a), up(on, &b), a.iter().zip(&b).position(|(a, b)| a != b));
        assert_eq!((mismatch(on, &left, &right)?, equal(on, &left, &right)?), (want, a == b));
        let (wide, eq) = (up(on, &mapped(&b, i64::from)), |a: u32, b: i64| i64::from(a) == b);
        assert_eq!((mismatch_by(on, &left, &wide, eq)?, equal_by(on, &left, &wide, eq)?), (want, a == b));
        assert!(equal(on, &left, &left)?);
        Ok(())
    })
}
