//! Lengths and items at the ends of what the types allow.

use crate::support::under_every_policy;
use scramjet::prelude::*;
use scramjet::{Error, Result};

under_every_policy!(
    a_search_of_the_longest_range,
    sorts_of_countless_empty_items,
    a_merge_into_wider_items,
    a_merge_of_large_items
);

/// Several full tiles of a merge.
const LEN: u32 = 7000;

fn a_search_of_the_longest_range(on: &Auto) -> Result<()> {
    assert_eq!(find(on, tabulated(usize::MAX, |i| [i; 8]), [5; 8])?, Some(5));
    Ok(())
}

fn sorts_of_countless_empty_items(on: &Auto) -> Result<()> {
    let mut nothings = Vector::from_slice(on, &[(); usize::MAX])?;
    sort_on(on, &mut nothings, |()| 0u8)?;
    sort_by(on, &mut nothings, |(), ()| false)?;
    assert_eq!(nothings.len(), usize::MAX);
    Ok(())
}

/// A thread has room for more of the items that it merges than of those that it writes.
fn a_merge_into_wider_items(on: &Auto) -> Result<()> {
    let mut out = Vector::with_capacity(on, LEN as usize)?;
    merge(on, 1000..LEN, 0..1000, out.spare().map_write(|x: u32| [x; 16]))?;
    assert!(out.to_vec()?.into_iter().eq((0..LEN).map(|x| [x; 16])));
    Ok(())
}

fn a_merge_of_large_items(on: &Auto) -> Result<()> {
    let items = Vec::from_iter((0..LEN).map(|x| [x; 17]));
    let (input, mut out) = (Vector::from_slice(on, &items)?, Vector::with_capacity(on, items.len())?);
    merge_by(on, input.slice(1000..), input.slice(..1000), out.spare(), |a, b| a[0] < b[0])?;
    assert!(out.to_vec()? == items);
    Ok(())
}

#[test]
fn the_largest_items_fit_the_smallest_gpu_and_larger_ones_are_refused() -> Result<()> {
    const LIMIT: usize = 8 << 10;
    let on = &Sim::new().with_sm_75_limits();
    let items = Vec::from_iter((0..3).map(|x| [x; LIMIT]));
    let (mut data, later) = (Vector::from_slice(on, &items)?, |_, later: [u8; LIMIT]| later);
    assert_eq!(reduce(on, &data, items[0], later)?, items[2]);
    inclusive_scan_in_place(on, &mut data, later)?;
    assert_eq!(reduce_by_key(on, constant(()).take(3), &data, discard(), discard(), later)?, 1);
    sort_by(on, &mut data, |a, b| a[0] > b[0])?;
    assert!(data.to_vec()?.iter().eq(items.iter().rev()));

    let refused = collect(on, tabulated(1, |_| [0u8; LIMIT + 1]));
    assert!(matches!(refused, Err(Error::LimitExceeded { needed, limit: LIMIT, .. }) if needed == LIMIT + 1));
    Ok(())
}
