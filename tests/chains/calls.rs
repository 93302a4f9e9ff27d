//! How often closures run, and on which items.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(once_for_each_item_that_reaches_them);

fn once_for_each_item_that_reaches_them(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (len, x) = (case.len, up(on, &ids(0, case.len)));
        let mut calls = Vector::filled(on, 4 * len, 0u32)?;
        let tally = calls.atomic_view();
        let note = move |step: usize, x: u32| _ = tally.fetch_add(4 * x as usize + step, 1);
        // A filter of several columns, which reads them twice.
        let odd = on.iter(zip((&x, &x))).filter(move |(x, _)| {
            note(0, x);
            is_odd(x)
        });
        let repeated = odd.flat_map(move |(_, x)| {
            note(1, x);
            constant(x).take(x as usize % 3)
        });
        let some = repeated.filter(move |x| {
            note(2, x);
            x % 4 == 1
        });
        // The arrays are made again for each of their items, and the filters before them must not be.
        some.flat_map(|x| [x, x]).for_each(move |x| note(3, x))?;

        let calls_for = |x: u32| [1, x % 2, x % 2 * (x % 3), 2 * u32::from(x % 4 == 1) * (x % 3)];
        same(&calls.to_vec()?, mapped(&ids(0, len), calls_for).as_flattened());
        Ok(())
    })
}
