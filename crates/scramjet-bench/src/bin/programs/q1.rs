//! Filter, and six sums for each of six groups, as in TPC-H's query 1. The size counts rows; the checksum weighs
//! each sum by its place.

use crate::bench::{Array, Bench, LineItems, Outcome};
use scramjet::Result;
use scramjet::prelude::*;

const GROUPS: usize = 6;

fn summary(on: &Auto, items: &LineItems, tax: &Array<u32>, group: &Array<u8>) -> Result<Vec<[u64; 6]>> {
    let (_, sums) = on
        .iter(zip((&items.date, &items.quantity, &items.price, &items.discount, tax, group)))
        .filter(|(date, ..)| date <= 2466)
        .map(|(_, quantity, price, discount, tax, group)| {
            let net = u64::from(price * (100 - discount));
            (group, [quantity.into(), price.into(), net, net * u64::from(100 + tax), discount.into(), 1])
        })
        .grouped()
        .sum()?;
    sums.to_vec()
}

fn checksum(table: Vec<[u64; 6]>) -> u64 {
    table.as_flattened().iter().zip(1..).fold(0, |total, (sum, place)| total.wrapping_add(sum.wrapping_mul(place)))
}

pub fn run(bench @ &Bench { on, .. }: &Bench) -> Outcome {
    let (items, tax) = (bench.line_items()?, bench.column(14, 9)?);
    let group = collect(on, bench.column(15, GROUPS)?.view().map(|group| group as u8))?;
    bench.time(|| summary(on, &items, &tax, &group).map(checksum))
}
