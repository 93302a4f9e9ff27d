//! The rank of each value, from 1, where equal values share the mean of their ranks, as in `scipy.stats.rankdata`.
//!
//! ```text
//! cargo run --release --example average_rank -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

fn average_rank<P: Policy, T: Ordered>(
    on: &P,
    values: impl Input<P::Space, Item = T>,
) -> Result<Vector<f64, P::Space>> {
    let mut values = collect(on, values)?;
    let len = values.len();
    let mut order = collect(on, 0..len)?;
    sort_by_key(on, &mut values, &mut order)?;

    let steps = on.iter(&values).tuple_windows().map(|(a, b)| usize::from(op::less(a, b)));
    let group = on.iter(constant(0)).take(1).chain(steps).take(len).running_sum()?;

    // The first and the last rank of each group.
    let mut spans = Vector::with_capacity(on, len)?;
    reduce_by_key(on, &group, counting(1usize).map(|rank| (rank, rank)), discard(), spans.spare(), |a, b| (a.0, b.1))?;

    let means = spans.view().map(|(first, last)| (first + last) as f64 / 2.0);
    let mut ranks = Vector::filled(on, len, 0.0)?;
    scatter(on, means.permute(&group), &order, &mut ranks)?;
    Ok(ranks)
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let values = Vector::from_slice(&on, &[30i16, 10, 30, 20])?;
    println!("on {on}: {:?} have the ranks {:?}", values.to_vec()?, average_rank(&on, &values)?.to_vec()?);
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    fn model(values: &[i16]) -> Vec<f64> {
        let mut sorted = values.to_vec();
        sorted.sort();
        let rank = |x| (1 + sorted.partition_point(|y| y < x) + sorted.partition_point(|y| y <= x)) as f64 / 2.0;
        values.iter().map(rank).collect()
    }

    fn cases(on: &Auto) -> Result<()> {
        let of = |values: &[i16]| average_rank(on, &Vector::from_slice(on, values)?)?.to_vec();
        assert_eq!(of(&[30, 10, 30, 20])?, [3.5, 1.0, 3.5, 2.0]);
        assert_eq!(of(&[])?, []);
        for_any(1, vec(-3000..3000i16, 12_001), |values| {
            assert_eq!(of(&values)?, model(&values));
            Ok(())
        });
        Ok(())
    }
}
