//! Filter, and six sums for each of six groups, as in TPC-H's query 1. The size counts rows; the checksum weighs
//! each sum by its place.

use crate::bench::{Array, Bench, LineItems, Outcome};
use scramjet::Result;
use scramjet::prelude::*;
use std::array::from_fn;

const GROUPS: usize = 6;

type Table = [[u64; 6]; GROUPS];

fn summary(on: &Auto, items: &LineItems, tax: &Array<u32>, group: &Array<u8>) -> Result<Table> {
    let rows = zip((&items.date, &items.quantity, &items.price, &items.discount, tax, group));
    let tables = rows.map(|(date, quantity, price, discount, tax, group)| -> Table {
        let net = u64::from(price * (100 - discount));
        let sums = [quantity.into(), price.into(), net, net * u64::from(100 + tax), discount.into(), 1];
        from_fn(|g| if date <= 2466 && g == usize::from(group) { sums } else { [0; 6] })
    });
    reduce(on, tables, Table::default(), |a, b| from_fn(|g| from_fn(|k| a[g][k] + b[g][k])))
}

fn checksum(table: Table) -> u64 {
    table.as_flattened().iter().zip(1..).fold(0, |total, (sum, place)| total.wrapping_add(sum.wrapping_mul(place)))
}

pub fn run(bench @ &Bench { on, .. }: &Bench) -> Outcome {
    let (items, tax) = (bench.line_items()?, bench.column(14, 9)?);
    let group = collect(on, bench.column(15, GROUPS)?.view().map(|group| group as u8))?;
    bench.time(|| summary(on, &items, &tax, &group).map(checksum))
}
