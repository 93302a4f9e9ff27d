//! Run lengths, there and back.

use crate::support::*;
use proptest::prelude::*;
use scramjet::Error;
use scramjet::prelude::*;

under_every_policy!(run_lengths_go_there_and_back, bad_lengths, runs_of_successors);

fn run_lengths_go_there_and_back(on: &Auto) {
    for_any(10, layouts(12_000), |layout| {
        let lengths: Vec<_> = layout.segments().map(|run| run.len() as i32).collect();
        let values: Vec<_> = words(lengths.len(), layout.seed).iter().map(|x| x % 4).collect();
        let items: Vec<_> = values.iter().zip(&lengths).flat_map(|(&x, &n)| vec![x; n as usize]).collect();
        let mut decoded = Vector::with_capacity(on, items.len())?;
        assert_eq!(run_length_decode(on, &up(on, &values), &up(on, &lengths), decoded.spare())?, items.len());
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

fn bad_lengths(on: &Auto) {
    let (input, mut out) = (up(on, &[1u32, 2]), up(on, &[0u32; 3]));
    let mut decode = |lengths: &[i32]| run_length_decode(on, &input, &up(on, lengths), &mut out);
    assert!(matches!(decode(&[1, -1]), Err(Error::InvalidArgument { .. })));
    assert!(matches!(decode(&[1]), Err(Error::LengthMismatch { .. })));
    assert!(matches!(decode(&[2, 2]), Err(Error::OutputTooShort { needed: 4, len: 3, .. })));
    assert_eq!(out.to_vec().unwrap(), [0; 3]);
}

#[test]
fn long_runs_of_bytes_span_many_chunks() -> scramjet::Result<()> {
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

/// The equality is neither reflexive, symmetric nor transitive.
fn runs_of_successors(on: &Auto) {
    for_any(6, (lengths_near_tiles(), any::<u32>()), |(len, seed)| {
        let (items, follows) = (Vec::from_iter(words(len, seed).iter().map(|x| x % 3)), |a: u32, b: u32| b == a + 1);
        let runs = || items.chunk_by(|&a, &b| follows(a, b));
        let (input, room) = (up(on, &items), || Vector::with_capacity(on, len));
        let (mut firsts, mut lengths) = (Vector::with_capacity(on, len)?, room()?);
        run_length_encode_by(on, &input, firsts.spare(), lengths.spare(), follows)?;
        assert!(firsts.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(runs().map(|run| (run[0], run.len()))));

        let (mut starts, mut lengths) = (room()?, room()?);
        non_trivial_runs_by(on, &input, starts.spare(), lengths.spare(), follows)?;
        let spans = runs().scan(0, |start, run| Some((std::mem::replace(start, *start + run.len()), run.len())));
        assert!(starts.to_vec()?.into_iter().zip(lengths.to_vec()?).eq(spans.filter(|&(_, len)| len > 1)));
        Ok(())
    });
}
