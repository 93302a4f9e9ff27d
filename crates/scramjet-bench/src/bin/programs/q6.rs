//! Filter and sum, as in TPC-H's query 6. The size counts rows; the checksum is the sum.

use crate::bench::{Bench, LineItems, Outcome};
use scramjet::Result;
use scramjet::prelude::*;

fn revenue(on: &Auto, LineItems { date, quantity, price, discount }: &LineItems) -> Result<u64> {
    on.iter(zip((date, quantity, price, discount)))
        .filter(|(date, quantity, _, discount)| {
            (730..1095).contains(&date) && (5..=7).contains(&discount) && quantity < 24
        })
        .map(|(_, _, price, discount)| u64::from(price * discount))
        .sum()
}

pub fn run(bench: &Bench) -> Outcome {
    let items = bench.line_items()?;
    bench.time(|| revenue(bench.on, &items))
}
