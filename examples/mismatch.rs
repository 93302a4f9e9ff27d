//! Where do two ranges first differ? `mismatch` is `find_if_not` over a transformed range of pairs, as written out here.
//! No pair is ever stored, and the search stops early.
//!
//! ```text
//! cargo run --release --example mismatch -- [seq|par|sim|cuda]
//! ```

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

/// The first position at which `eq` fails, up to the end of the shorter range. This is `scramjet::mismatch_by`.
fn first_difference<P: Policy, A: Plain, B: Plain>(
    on: &P,
    left: impl Input<P::Space, Item = A>,
    right: impl Input<P::Space, Item = B>,
    eq: impl Fn(A, B) -> bool + Plain,
) -> Result<Option<usize>> {
    let pairs = zip_shortest((left, right)).map(move |(a, b)| eq(a, b));
    find_if_not(on, pairs, |same| same)
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let (left, right) = (Vector::from_slice(&on, &[4, 8, 1, 6])?, Vector::from_slice(&on, &[4, 8, 2, 7])?);
    println!("on {on}: {:?} and {:?}", left.to_vec()?, right.to_vec()?);
    println!("first differ at {:?}", mismatch(&on, &left, &right)?);

    // The two sides may have different types, and need not be in memory.
    let roots = tabulated(1 << 20, |i| (i as f32).sqrt());
    let wrong = first_difference(&on, 0..1u32 << 20, roots, |n, root| (root * root - n as f32).abs() < 0.01)?;
    println!("the first f32 root whose square is off by 0.01 is that of {wrong:?}");
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use support::under_every_policy;

    under_every_policy!(cases);

    #[test]
    fn items_that_are_not_copy_are_compared_through_references() -> Result<()> {
        let (owned, borrowed) = (["a", "b", "c"].map(String::from), ["a", "b", "d"]);
        assert_eq!(first_difference(&Seq, refs(&owned), &borrowed, |a, b| a == b)?, Some(2));
        assert_eq!(mismatch_by(&Par, refs(&owned), &borrowed, |a, b| a == b)?, Some(2));
        Ok(())
    }

    fn cases(on: &Auto) -> Result<()> {
        let of =
            |left: &[i32], right: &[i32]| mismatch(on, &Vector::from_slice(on, left)?, &Vector::from_slice(on, right)?);
        assert_eq!(of(&[4, 8, 1, 6], &[4, 8, 2, 7])?, Some(2));
        assert_eq!(of(&[4, 8], &[4, 8, 2])?, None);
        assert_eq!(of(&[4], &[])?, None);

        let (left, right) = (Vector::from_slice(on, &[0.0, f32::NAN])?, Vector::from_slice(on, &[-0.0, f32::NAN])?);
        assert_eq!(mismatch(on, &left, &right)?, Some(1));

        // Neither side is converted to the other's type, where 256 would equal 0.
        let bytes = tabulated(100_000, |i| i as u8);
        assert_eq!(first_difference(on, bytes, counting(0u64), |byte, n| u64::from(byte) == n)?, Some(256));
        Ok(())
    }
}
