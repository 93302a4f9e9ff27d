//! Which of the new values are not matched by an old one, and what are their keys?
//!
//! `filter_unkept` is a set difference of zipped values and keys, so each old value matches one new copy.
//! `anti_join` drops every copy.
//!
//! ```text
//! cargo run --release --example filter_unkept -- [seq|par|sim|cuda]
//! ```

use scramjet::Result;
use scramjet::prelude::*;

scramjet::kernels!();

fn main() -> Result<()> {
    let on: Auto = std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?;
    let keys = Vector::from_slice(&on, &[10, 11, 12, 13])?;
    let old = Vector::from_slice(&on, &[5])?;
    let new = Vector::from_slice(&on, &[5, 2, 5, 5])?;
    println!("on {on}: keys {:?}, old {:?}, new {:?}", keys.to_vec()?, old.to_vec()?, new.to_vec()?);

    let (kept_keys, values) = filter_unkept(&on, &keys, &old, &new)?;
    println!("filter_unkept: keys {:?}, values {:?}", kept_keys.to_vec()?, values.to_vec()?);

    let (kept_keys, values) = anti_join(&on, &keys, &old, &new)?;
    println!("anti_join:     keys {:?}, values {:?}", kept_keys.to_vec()?, values.to_vec()?);
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use scramjet::Error;
    use support::{for_any, under_every_policy};

    under_every_policy!(cases);

    type Pairs = Vec<(i32, i32)>;

    /// The keys and values that each function gives, where the keys count from 10.
    fn both(on: &Auto, old: &[i32], new: &[i32]) -> Result<[Pairs; 2]> {
        let keys: Vec<i32> = (10..).take(new.len()).collect();
        let given = [Vector::from_slice(on, &keys)?, Vector::from_slice(on, old)?, Vector::from_slice(on, new)?];
        let [k, o, n] = &given;
        let pairs = |(keys, values): (Vector<i32, _>, Vector<i32, _>)| -> Result<Pairs> {
            assert_eq!(keys.len(), values.len());
            Ok(keys.to_vec()?.into_iter().zip(values.to_vec()?).collect())
        };
        let results = [pairs(filter_unkept(on, k, o, n)?)?, pairs(anti_join(on, k, o, n)?)?];
        assert_eq!([k.to_vec()?, o.to_vec()?, n.to_vec()?], [&keys, old, new], "the inputs were changed");
        Ok(results)
    }

    fn model(old: &[i32], new: &[i32]) -> [Pairs; 2] {
        let mut pairs: Pairs = (10..).zip(new.iter().copied()).collect();
        pairs.sort_by_key(|pair| pair.1);
        let (mut unkept, mut absent) = (Vec::new(), Vec::new());
        for copies in pairs.chunk_by(|a, b| a.1 == b.1) {
            let in_old = old.iter().filter(|&&value| value == copies[0].1).count();
            unkept.extend(copies.iter().skip(in_old));
            absent.extend(copies.iter().filter(|_| in_old == 0));
        }
        [unkept, absent]
    }

    fn cases(on: &Auto) -> Result<()> {
        assert_eq!(both(on, &[9, 3], &[7, 3, 9, 1])?, [[(13, 1), (10, 7)]; 2]);
        assert_eq!(both(on, &[5], &[5, 2, 5, 5])?, [vec![(11, 2), (12, 5), (13, 5)], vec![(11, 2)]]);
        assert_eq!(both(on, &[4, 4, 4], &[4, 8, 4])?, [[(11, 8)]; 2]);
        assert_eq!(both(on, &[], &[0, i32::MIN, -1])?, [[(11, i32::MIN), (12, -1), (10, 0)]; 2]);
        assert_eq!(both(on, &[1], &[])?, [[]; 2]);

        let (one, two) = (Vector::from_slice(on, &[1])?, Vector::from_slice(on, &[1, 2])?);
        assert!(matches!(filter_unkept(on, &one, &one, &two), Err(Error::LengthMismatch { .. })));
        assert!(matches!(anti_join(on, &two, &one, &one), Err(Error::LengthMismatch { .. })));

        for_any(4, (vec(-500..500, 0..3000), vec(-500..500, 0..20_000)), |(old, new)| {
            assert_eq!(both(on, &old, &new)?, model(&old, &new));
            Ok(())
        });
        // So many old values are sorted in two halves.
        let (old, new) = (Vec::from_iter((0..5000).map(|i| i % 997)), Vec::from_iter((0..2000).map(|i| i % 300 * 4)));
        assert!(both(on, &old, &new)? == model(&old, &new));
        Ok(())
    }
}
