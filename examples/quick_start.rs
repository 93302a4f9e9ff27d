//! A first program: lazy ranges, ordinary closures, and a policy that is chosen at run time.
//!
//! ```text
//! cargo run --release --example quick_start
//! ```

use scramjet::prelude::*;

scramjet::kernels!(); // once in each crate that runs closures on the GPU

fn main() -> scramjet::Result<()> {
    let on = Auto::new(); // or Seq, Par, Cuda::new(0)?, Sim::new()
    tour(&on)?;
    println!("all results are right on {on}");
    Ok(())
}

fn tour(on: &impl Policy) -> scramjet::Result<()> {
    let mut values = Vector::from_slice(on, &[7, 3, 9, 1])?;
    let mut ids = collect(on, counting(10).take(4))?;
    let old = Vector::from_slice(on, &[3, 9])?;

    // Adaptors are lazy: this is one kernel, and it stores nothing.
    let below = zip((&values, &ids)).map(|(value, id)| value < id);
    assert_eq!(find_if_not(on, below, |below| below)?, None);

    // A zip is an input or an output like any other. The column of zeros takes no memory.
    sort_by_key(on, &mut values, &mut ids)?;
    let (mut out_values, mut out_ids) = (Vector::filled(on, 4, 0)?, Vector::filled(on, 4, 0)?);
    let n = set_difference_by(
        on,
        zip((&values, &ids)),
        zip((&old, constant(0))),
        zip((&mut out_values, &mut out_ids)),
        |a, b| a.0 < b.0,
    )?;
    assert_eq!(to_vec(on, out_ids.slice(..n))?, [13, 10]);

    // A closure may capture numbers, structs, other closures, and views of the policy's memory.
    let (table, scale) = (values.view(), 2);
    assert_eq!(on.iter(0..4).map(move |i| table[i] * scale).sum()?, 40);

    // A chain also filters, groups and joins, as an iterator does.
    let large = on.iter(zip((&values, &ids))).filter(|(value, _)| value > 5);
    assert_eq!(large.map(|(_, id)| id).to_vec()?, [10, 12]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_a_gpu() -> scramjet::Result<()> {
        ["seq", "par", "sim"].into_iter().try_for_each(|policy| tour(&policy.parse::<Auto>()?))
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn cuda() -> scramjet::Result<()> {
        tour(&Cuda::new(0)?)
    }
}
