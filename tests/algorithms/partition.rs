//! Partitions, and the search for their point.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(partitions, partitions_into_copies, finds_the_point);

fn partitions(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        let (odds, evens): (Vec<u32>, Vec<u32>) = x.iter().partition(|&&x| is_odd(x));
        let (want, counted) = ([&odds[..], &evens].concat(), |count| assert_eq!(count, odds.len()));
        turns(on, &x, &want, |data| partition(on, data, is_odd).map(counted));
        turns(on, &x, &want, |data| partition_where(on, data, &up(on, &flags)).map(counted));
        Ok(())
    })
}

fn partitions_into_copies(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let flags = case.flags();
        let x = odd_where(&flags);
        let (odds, evens): (Vec<u32>, Vec<u32>) = x.iter().partition(|&&x| is_odd(x));
        let (xs, counted) = (up(on, &x), |counts| assert_eq!(counts, (odds.len(), evens.len())));
        writes(on, &odds, |yes| {
            writes(on, &evens, |no| partition_copy(on, &xs, yes, no, is_odd).map(counted));
            Ok(())
        });
        writes(on, &odds, |yes| {
            writes(on, &evens, |no| partition_copy_where(on, &xs, &up(on, &flags), yes, no).map(counted));
            Ok(())
        });
        Ok(())
    })
}

fn finds_the_point(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let mut x = vec![1; case.up_to(case.len)];
        x.resize(case.len, 2);
        spoil(case, &mut x, |x| x + 1);
        let point = x.iter().take_while(|&&x| is_odd(x)).count();
        assert_eq!(partition_point(on, &up(on, &x), is_odd)?, point);
        assert_eq!(is_partitioned(on, &up(on, &x), is_odd)?, filtered(&x, is_odd).len() == point);
        Ok(())
    })
}
