//! Run lengths, three-way partition and batched copy.

use crate::cases::{check, hash, layouts, lengths, upload, words};
use crate::support::under_every_policy;
use proptest::prelude::*;
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(run_lengths_go_there_and_back, three_parts_keep_their_order, batches_are_copied, bad_lengths);

fn run_lengths_go_there_and_back(on: &Auto) {
    check(10, layouts(12_000), |layout| {
        let lengths: Vec<_> = layout.segments().map(|run| run.len() as i32).collect();
        let values: Vec<_> = words(lengths.len(), layout.seed).iter().map(|x| x % 4).collect();
        let items: Vec<_> = values.iter().zip(&lengths).flat_map(|(&x, &n)| vec![x; n as usize]).collect();
        let mut decoded = Vector::with_capacity(on, items.len())?;
        assert_eq!(run_length_decode(on, &upload(on, &values), &upload(on, &lengths), decoded.spare())?, items.len());
        assert!(decoded.to_vec()? == items);

        let runs: Vec<_> = items.chunk_by(PartialEq::eq).map(|run| (run[0], run.len())).collect();
        let (mut values, mut lengths) =
            (Vector::with_capacity(on, runs.len())?, Vector::with_capacity(on, runs.len())?);
        assert_eq!(run_length_encode(on, &decoded, values.spare(), lengths.spare())?, runs.len());
        assert!(values.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(runs.iter().copied()));

        let spans = runs.iter().scan(0, |start, &(_, len)| Some((std::mem::replace(start, *start + len), len)));
        let long: Vec<_> = spans.filter(|&(_, len)| len > 1).collect();
        let (mut starts, mut lengths) =
            (Vector::with_capacity(on, long.len())?, Vector::with_capacity(on, long.len())?);
        assert_eq!(non_trivial_runs(on, &decoded, starts.spare(), lengths.spare())?, long.len());
        assert!(starts.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(long.iter().copied()));
        if !long.is_empty() {
            let short = non_trivial_runs(on, &decoded, starts.slice_mut(1..), &mut lengths);
            assert!(matches!(short, Err(Error::OutputTooShort { needed, .. }) if needed == long.len()));
        }
        Ok(())
    });
}

fn three_parts_keep_their_order(on: &Auto) {
    check(10, (lengths(), any::<u32>()), |(len, seed)| {
        let (items, first, second) = (words(len, seed), |x: u32| x.is_multiple_of(3), |x: u32| x.is_multiple_of(2));
        let (a, others): (Vec<u32>, Vec<u32>) = items.iter().partition(|&&x| first(x));
        let (b, c): (Vec<u32>, Vec<u32>) = others.iter().partition(|&&x| second(x));
        let mut data = upload(on, &items);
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

fn batches_are_copied(on: &Auto) {
    check(10, layouts(12_000), |layout| {
        let (items, mut expected) = (layout.words(), vec![0; layout.len]);
        let mut out = upload(on, &expected);
        let mut columns = [vec![], vec![], vec![]];
        for to in layout.segments() {
            let (start, to) = (
                hash(to.end as u64) as usize % (items.len() - to.len() + 1),
                layout.len - to.end..layout.len - to.start,
            );
            expected[to.clone()].copy_from_slice(&items[start..start + to.len()]);
            columns.iter_mut().zip([start, to.len(), to.start]).for_each(|(column, x)| column.push(x as i32));
        }
        let [starts, lengths, out_starts] = columns.map(|column| upload(on, &column));
        batched_copy(on, &upload(on, &items), &starts, &lengths, &out_starts, &mut out)?;
        assert!(out.to_vec()? == expected);
        Ok(())
    });
}

fn bad_lengths(on: &Auto) {
    let (input, mut out) = (upload(on, &[1u32, 2]), upload(on, &[0u32; 3]));
    let mut decode = |lengths: &[i32]| run_length_decode(on, &input, &upload(on, lengths), &mut out);
    assert!(matches!(decode(&[1, -1]), Err(Error::InvalidArgument { .. })));
    assert!(matches!(decode(&[1]), Err(Error::LengthMismatch { .. })));
    assert!(matches!(decode(&[2, 2]), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    let mut copy = |numbers: [i32; 3]| {
        let [starts, lengths, out_starts] = numbers.map(|number| upload(on, &[1, number]));
        batched_copy(on, &input, &starts, &lengths, &out_starts, &mut out)
    };
    for numbers in [[-1, 1, 0], [0, -1, 0], [0, 1, -1], [1, 2, 0]] {
        assert!(matches!(copy(numbers), Err(Error::InvalidArgument { .. })), "{numbers:?}");
    }
    assert!(matches!(copy([0, 2, 2]), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    assert_eq!(out.to_vec().unwrap(), [0; 3]);
}

/// So many bytes go in two portions, which hand on the count and the start of the run that is open.
#[test]
fn long_runs_span_portions() -> scramjet::Result<()> {
    const RUN: usize = 3_000_001;
    let (mut starts, mut lengths) = ([0; 4], [0; 4]);
    assert_eq!(non_trivial_runs(&Par, tabulated(4 * RUN - 5, |i| (i / RUN) as u8), &mut starts, &mut lengths)?, 4);
    assert_eq!((starts, lengths), ([0, RUN, 2 * RUN, 3 * RUN], [RUN, RUN, RUN, RUN - 5]));
    Ok(())
}

#[test]
fn many_runs_are_checked_before_any_is_written() {
    let (mut lengths, mut out) = (vec![1i8; 300_000], vec![0; 299_999]);
    let outcome = run_length_decode(&Par, constant(7), &lengths, &mut out);
    assert!(matches!(outcome, Err(Error::OutputTooShort { needed: 300_000, .. })));
    lengths[299_999] = -1;
    assert!(matches!(run_length_decode(&Par, constant(7), &lengths, &mut out), Err(Error::InvalidArgument { .. })));
    assert!(!out.contains(&7));
}
