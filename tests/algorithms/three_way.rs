//! Partitions into three parts.

use crate::support::*;
use proptest::prelude::*;
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(three_parts_keep_their_order);

fn three_parts_keep_their_order(on: &Auto) {
    for_any(10, (lengths_near_tiles(), any::<u32>()), |(len, seed)| {
        let (items, first, second) = (words(len, seed), |x: u32| x.is_multiple_of(3), |x: u32| x.is_multiple_of(2));
        let (a, others): (Vec<u32>, Vec<u32>) = items.iter().partition(|&&x| first(x));
        let (b, c): (Vec<u32>, Vec<u32>) = others.iter().partition(|&&x| second(x));
        let mut data = up(on, &items);
        let [mut x, mut y, mut z] = [&a, &b, &c].map(|part| Vector::with_capacity(on, part.len()).unwrap());
        let counts = three_way_partition_copy(on, &data, x.spare(), y.spare(), z.spare(), first, second)?;
        assert_eq!(counts, (a.len(), b.len(), c.len()));
        assert!(x.to_vec()? == a && y.to_vec()? == b && z.to_vec()? == c);
        if !c.is_empty() {
            let short = three_way_partition_copy(on, &data, &mut x, &mut y, z.slice_mut(1..), first, second);
            assert!(matches!(short, Err(Error::OutputTooShort { needed, .. }) if needed == c.len()));
        }
        assert_eq!(three_way_partition(on, &mut data, first, second)?, (a.len(), a.len() + b.len()));
        assert!(data.to_vec()? == [a, b, c].concat());
        Ok(())
    });
}
