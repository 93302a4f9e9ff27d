//! Merges two sorted ranges, of keys or of keys with values, by any comparator. Of equal keys, the left ones come first.
//!
//! ```text
//! cargo run --release --example stable_merge -- [seq|par|sim|cuda]
//! ```
#![forbid(unsafe_code)]

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

/// The keys of both sides, in order.
fn merge_keys<P: Policy, K: Plain>(
    on: &P,
    left: View<K, P::Space>,
    right: View<K, P::Space>,
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<Vec<K>> {
    let mut keys = Vector::with_capacity(on, left.len() + right.len())?;
    merge_by(on, left, right, keys.spare(), less)?;
    keys.to_vec()
}

/// The keys of both sides in order, and their values. The values need not be stored anywhere beforehand.
fn merge_pairs<P: Policy, K: Plain, V: Plain>(
    on: &P,
    (left, left_values): (View<K, P::Space>, impl Input<P::Space, Item = V>),
    (right, right_values): (View<K, P::Space>, impl Input<P::Space, Item = V>),
    less: impl Fn(K, K) -> bool + Plain,
) -> Result<(Vec<K>, Vec<V>)> {
    let len = left.len() + right.len();
    let (mut keys, mut values) = (Vector::with_capacity(on, len)?, Vector::with_capacity(on, len)?);
    merge_by_key_by(on, left, right, left_values, right_values, keys.spare(), values.spare(), less)?;
    Ok((keys.to_vec()?, values.to_vec()?))
}

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let (left, right) = (Vector::from_slice(&on, &[1, 3, 3])?, Vector::from_slice(&on, &[0, 3, 4])?);
    println!("on {on}: {:?} and {:?}", left.to_vec()?, right.to_vec()?);
    println!("keys:  {:?}", merge_keys(&on, left.view(), right.view(), op::less)?);
    println!("pairs: {:?}", merge_pairs(&on, (left.view(), 0..3), (right.view(), 100..103), op::less)?);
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

    /// The values count from 0 on the left, and from `first` on the right.
    fn merged(
        on: &Auto,
        (left, right): (&[i32], &[i32]),
        first: i32,
        less: impl Fn(i32, i32) -> bool + Plain,
    ) -> Result<(Vec<i32>, Vec<i32>)> {
        let values = (0..left.len() as i32, first..first + right.len() as i32);
        let (left, right) = (Vector::from_slice(on, left)?, Vector::from_slice(on, right)?);
        let pairs = merge_pairs(on, (left.view(), values.0), (right.view(), values.1), less)?;
        assert_eq!(merge_keys(on, left.view(), right.view(), less)?, pairs.0);
        Ok(pairs)
    }

    fn cases(on: &Auto) -> Result<()> {
        let wanted = (vec![0, 1, 3, 3, 3, 4], vec![100, 0, 1, 2, 101, 102]);
        assert_eq!(merged(on, (&[1, 3, 3], &[0, 3, 4]), 100, op::less)?, wanted);
        assert_eq!(merged(on, (&[9, 5, 5], &[5, 2]), 100, op::greater)?.1, [0, 1, 2, 100, 101]);
        assert_eq!(merged(on, (&[], &[7]), 100, op::less)?, (vec![7], vec![100]));
        assert_eq!(merged(on, (&[], &[]), 100, op::less)?, (vec![], vec![]));

        let keys = Vector::from_slice(on, &[1, 2, 3])?;
        for (left, right) in [(0..2, 0..3), (0..3, 0..4)] {
            let unequal = merge_pairs(on, (keys.view(), left), (keys.view(), right), op::less);
            assert!(matches!(unequal, Err(scramjet::Error::LengthMismatch { .. })));
        }

        for_any(3, [vec(0..300, 0..15_000), vec(0..300, 0..15_000)], |[mut left, mut right]| {
            left.sort();
            right.sort();
            let mut pairs = Vec::from_iter(left.iter().chain(&right).copied().zip(0..));
            pairs.sort_by_key(|pair| pair.0);
            assert_eq!(merged(on, (&left, &right), left.len() as i32, op::less)?, pairs.into_iter().unzip());
            Ok(())
        });
        Ok(())
    }
}
