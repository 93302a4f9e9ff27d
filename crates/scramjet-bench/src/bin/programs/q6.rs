//! Filter and sum, as in TPC-H's query 6. The size counts rows; the checksum is the sum.

use crate::bench::{Bench, LineItems, Outcome};
use scramjet::Result;
use scramjet::prelude::*;

fn revenue(on: &Auto, LineItems { date, quantity, price, discount }: &LineItems) -> Result<u64> {
    let revenues = zip((date, quantity, price, discount)).map(|(date, quantity, price, discount)| {
        let passes = (730..1095).contains(&date) && (5..=7).contains(&discount) && quantity < 24;
        if passes { u64::from(price * discount) } else { 0 }
    });
    reduce(on, revenues, 0, op::plus)
}

pub fn run(bench: &Bench) -> Outcome {
    let items = bench.line_items()?;
    bench.time(|| revenue(bench.on, &items))
}
