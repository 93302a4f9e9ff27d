//! Searches from the front, and the quantifiers.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(finds_the_first, quantifiers);

fn finds_the_first(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let mut x = vec![2; case.len];
        spoil(case, &mut x, |_| 5);
        let (xs, want) = (up(on, &x), x.iter().position(|&x| x == 5));
        assert_eq!(find(on, &xs, 5)?, want);
        assert_eq!(find_if(on, &xs, is_odd)?, want);
        assert_eq!(find_if_not(on, &up(on, &mapped(&x, |x| x + 1)), is_odd)?, want);
        Ok(())
    })
}

fn quantifiers(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let flags = case.flags();
        let xs = up(on, &odd_where(&flags));
        assert_eq!(all_of(on, &xs, is_odd)?, !flags.contains(&false));
        assert_eq!(any_of(on, &xs, is_odd)?, flags.contains(&true));
        assert_eq!(none_of(on, &xs, is_odd)?, !flags.contains(&true));
        Ok(())
    })
}
