//! The distinct rows of a table, as `numpy.unique(axis=0)` gives them, with the inverse and the counts.
//!
//! Only row numbers are sorted. The comparator captures the table and walks both rows.
//!
//! ```text
//! cargo run --release --example unique_rows -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::prelude::*;
use scramjet::{Error, Result};

scramjet::kernels!();

#[derive(Debug, PartialEq)]
struct Distinct<T> {
    /// The cells of the distinct rows, in order.
    rows: Vec<T>,
    /// For each row of the table, which of those it is.
    inverse: Vec<usize>,
    /// How often each of them occurs.
    counts: Vec<usize>,
}

fn unique_rows<P: Policy, T: Plain + Ord>(on: &P, cells: View<T, P::Space>, width: usize) -> Result<Distinct<T>> {
    if width == 0 || !cells.len().is_multiple_of(width) {
        return Err(Error::invalid_argument(format!("{} cells do not make rows of {width}", cells.len())));
    }
    let len = cells.len() / width;
    let compare = move |a: usize, b: usize| cells[a * width..][..width].cmp(&cells[b * width..][..width]);
    let mut order = collect(on, 0..len)?;
    sort_by(on, &mut order, move |a, b| compare(a, b).is_lt())?;

    let sorted = order.view();
    let mut group =
        collect(on, tabulated(len, move |i| usize::from(i > 0 && compare(sorted[i - 1], sorted[i]).is_ne())))?;
    inclusive_scan_in_place(on, &mut group, op::plus)?;
    let mut inverse = Vector::filled(on, len, 0)?;
    scatter(on, &group, &order, &mut inverse)?;

    let (mut firsts, mut counts) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
    let out = zip((firsts.spare(), counts.spare()));
    let found = reduce_by_key(on, &group, zip((&order, constant(1))), discard(), out, |a, b| (a.0, a.1 + b.1))?;
    let firsts = firsts.view();
    let rows = to_vec(on, tabulated(found * width, move |i| cells[firsts[i / width] * width + i % width]))?;
    Ok(Distinct { rows, inverse: inverse.to_vec()?, counts: counts.to_vec()? })
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let table = [[2, 1], [0, 5], [2, 1], [0, 4]];
    let cells = Vector::from_slice(&on, table.as_flattened())?;
    println!("on {on}: {table:?} gives {:?}", unique_rows(&on, cells.view(), 2)?);
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use std::collections::BTreeMap;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    fn model(cells: &[i32], width: usize) -> Distinct<i32> {
        let mut counts = BTreeMap::new();
        cells.chunks(width).for_each(|row| *counts.entry(row).or_insert(0) += 1);
        let rows = Vec::from_iter(counts.keys().copied());
        let inverse = cells.chunks(width).map(|row| rows.binary_search(&row).unwrap()).collect();
        Distinct { rows: rows.concat(), inverse, counts: counts.into_values().collect() }
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |cells: &[i32], width| unique_rows(on, Vector::from_slice(on, cells)?.view(), width);
        let wanted = Distinct { rows: vec![0, 4, 0, 5, 2, 1], inverse: vec![2, 1, 2, 0], counts: vec![1, 1, 2] };
        assert_eq!(of(&[2, 1, 0, 5, 2, 1, 0, 4], 2)?, wanted);
        assert_eq!(of(&[], 3)?, model(&[], 3));
        assert!(matches!(of(&[1, 2, 3], 2), Err(Error::InvalidArgument { .. })));
        for_any(1, vec(-3..3, 5 * 9001), |cells| {
            assert_eq!(of(&cells, 5)?, model(&cells, 5));
            Ok(())
        });
        Ok(())
    }
}
