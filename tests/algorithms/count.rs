//! Counts of items and of runs.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(counts);

fn counts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.runs();
        let xs = up(on, &x);
        assert_eq!(count(on, &xs, 0)?, filtered(&x, |x| x == 0).len());
        assert_eq!(count_if(on, &xs, is_odd)?, filtered(&x, is_odd).len());
        assert_eq!(unique_count(on, &xs)?, x.chunk_by(|a, b| a == b).count());
        assert_eq!(unique_count_by(on, &xs, follows)?, x.chunk_by(|&a, &b| follows(a, b)).count());
        Ok(())
    })
}
