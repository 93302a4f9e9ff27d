//! Copies of many pieces at once.

use crate::support::*;
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(batches_are_copied, bad_batches);

fn batches_are_copied(on: &Auto) {
    for_any(10, layouts(12_000), |layout| {
        let (items, mut expected) = (layout.words(), vec![0; layout.len]);
        let mut out = up(on, &expected);
        let mut columns = [vec![], vec![], vec![]];
        for to in layout.segments() {
            let (start, to) = (
                hash(to.end as u64) as usize % (items.len() - to.len() + 1),
                layout.len - to.end..layout.len - to.start,
            );
            expected[to.clone()].copy_from_slice(&items[start..start + to.len()]);
            columns.iter_mut().zip([start, to.len(), to.start]).for_each(|(column, x)| column.push(x as i32));
        }
        let [starts, lengths, out_starts] = columns.map(|column| up(on, &column));
        batched_copy(on, &up(on, &items), &starts, &lengths, &out_starts, &mut out)?;
        assert!(out.to_vec()? == expected);
        Ok(())
    });
}

fn bad_batches(on: &Auto) {
    let (input, mut out) = (up(on, &[1u32, 2]), up(on, &[0u32; 3]));
    let mut copy = |numbers: [i32; 3]| {
        let [starts, lengths, out_starts] = numbers.map(|number| up(on, &[1, number]));
        batched_copy(on, &input, &starts, &lengths, &out_starts, &mut out)
    };
    for numbers in [[-1, 1, 0], [0, -1, 0], [0, 1, -1], [1, 2, 0]] {
        assert!(matches!(copy(numbers), Err(Error::InvalidArgument { .. })), "{numbers:?}");
    }
    assert!(matches!(copy([0, 2, 2]), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    assert_eq!(out.to_vec().unwrap(), [0; 3]);
}
