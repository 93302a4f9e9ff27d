//! Outputs that are too short, lengths that disagree, and lengths that cannot be.

use crate::support::*;
use scramjet::prelude::*;
use scramjet::{Error, Result};

under_every_policy!(short_outputs, failed_calls_grow_nothing, unequal_lengths, no_end, impossible_lengths);

type Out<'a> = ViewMut<'a, u32, Dynamic>;

/// That a call that needs `needed` slots says so when it has `room`, and writes nothing past them.
#[track_caller]
fn needs<R: std::fmt::Debug>(on: &Auto, needed: usize, missing: usize, call: impl FnOnce(Out) -> Result<R>) {
    let Some(room) = needed.checked_sub(missing.min(needed).max(1)) else { return };
    let mut slots = up(on, &vec![u32::MAX; needed + 1]);
    let outcome = call(slots.slice_mut(..room));
    assert!(
        matches!(outcome, Err(Error::OutputTooShort { needed: n, len, .. }) if (n, len) == (needed, room)),
        "{outcome:?}"
    );
    assert!(to_vec(on, slots.slice(room..)).unwrap().iter().all(|&slot| slot == u32::MAX));
}

fn short_outputs(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (len, missing) = (case.len, case.up_to(1) * case.up_to(case.len));
        let (xs, mut other) = (up(on, &ids(0, len)), up(on, &vec![0; len]));
        needs(on, len, missing, |out| copy(on, &xs, out));
        needs(on, len, missing, |out| transform_if(on, &xs, out, half, is_odd));
        needs(on, len, missing, |out| inclusive_scan(on, &xs, out, u32::wrapping_add));
        needs(on, 1, missing, |out| reduce_into(on, &xs, out, 0, u32::wrapping_add));
        needs(on, len / 2, missing, |out| copy_if(on, &xs, out, is_odd));
        needs(on, len, missing, |out| unique_copy(on, &xs, out));
        needs(on, len / 2, missing, |out| partition_copy(on, &xs, out, &mut other, is_odd));
        needs(on, len.div_ceil(2), missing, |out| partition_copy(on, &xs, &mut other, out, is_odd));
        needs(on, 2 * len, missing, |out| merge(on, &xs, &xs, out));
        needs(on, len, missing, |out| set_union(on, &xs, xs.slice(len / 2..), out));
        let tail = xs.slice(len / 2..);
        needs(on, len / 2, missing, |out| set_difference_by_key(on, &xs, tail, &xs, &mut other, out));
        Ok(())
    })
}

fn failed_calls_grow_nothing(on: &Auto) -> Outcome {
    let (xs, mut wide, mut narrow) = (up(on, &ids(0, 6)), Vector::with_capacity(on, 9)?, Vector::with_capacity(on, 2)?);
    assert!(matches!(copy_if(on, &xs, narrow.spare(), is_odd), Err(Error::OutputTooShort { needed: 3, len: 2, .. })));
    let parted = partition_copy(on, &xs, wide.spare(), narrow.spare(), is_odd);
    assert!(matches!(parted, Err(Error::OutputTooShort { needed: 3, len: 2, .. })));
    assert!(matches!(set_union(on, &xs, &xs, narrow.spare()), Err(Error::OutputTooShort { needed: 6, len: 2, .. })));
    assert!(wide.is_empty() && narrow.is_empty());
    Ok(())
}

fn unequal_lengths(on: &Auto) -> Outcome {
    let (mut two, mut three, flags) = (up(on, &[1u32, 0]), up(on, &[2u32, 1, 0]), up(on, &[true; 2]));
    let mut out = up(on, &[0u32; 9]);
    let outcomes = [
        zip((&three, constant(0), &two)).try_len(),
        zip((&two, &three)).take(1).try_len(),
        swap_ranges(on, &mut two, &mut three).map(|()| 0),
        scatter(on, &two, &three, &mut out).map(|()| 0),
        scatter_where(on, &three, &three, &flags, &mut out).map(|()| 0),
        replace_where(on, &mut three, &flags, 0).map(|()| 0),
        copy_where(on, &three, &flags, &mut out),
        remove_where(on, &mut three, &flags),
        partition_where(on, &mut three, &flags),
        exclusive_scan_by_key(on, &three, &two, &mut out, 0, op::plus).map(|()| 0),
        sort_by_key(on, &mut two, &mut three).map(|()| 0),
        merge_by_key(on, &two, &two, &two, &three, &mut out, &mut up(on, &[0; 9])).map(|()| 0),
    ];
    for (i, outcome) in outcomes.iter().enumerate() {
        assert!(matches!(outcome, Err(Error::LengthMismatch { left: 2, right: 3, .. })), "{i}: {outcome:?}");
    }
    assert_eq!((two.to_vec()?, three.to_vec()?, out.to_vec()?), (vec![1, 0], vec![2, 1, 0], vec![0; 9]));
    Ok(())
}

fn no_end(on: &Auto) -> Outcome {
    let endless = counting(0u64);
    let outcomes = [
        to_vec(on, endless).map(drop),
        find(on, endless, 1).map(drop),
        reduce(on, endless, 0, op::plus).map(drop),
        fill(on, discard(), 0u32),
        zip((endless, endless)).skip(1).step_by(2).try_len().map(drop),
        endless.rev().take(1).try_len().map(drop),
        endless.chain(0..1).take(1).try_len().map(drop),
    ];
    for (i, outcome) in outcomes.iter().enumerate() {
        assert!(matches!(outcome, Err(Error::Unbounded { .. })), "{i}: {outcome:?}");
    }
    writes(on, &[0, 1, 2], |out| copy(on, endless, out));
    assert!(equal(on, &up(on, &[0u64, 1]), endless)?);
    Ok(())
}

fn impossible_lengths(on: &Auto) -> Outcome {
    let (all, mut slots) = ((0..usize::MAX).into_range(), up(on, &[0u32]));
    let outcomes = [
        all.chain(0..1).try_len(),
        (0..=u64::MAX).into_range().try_len(),
        (i128::MIN..0).into_range().try_len(),
        all.step_by(0).try_len(),
        counting(0).skip(1).take(usize::MAX).try_len(),
        // If the index wrapped, items 0 and 2 would both be the one slot.
        slots.view_mut().chain(discard()).step_by(1 << 63).take(3).try_len(),
        rotate(on, &mut slots, 2).map(|()| 0),
        merge(on, all, all, discard()).map(|()| 0),
    ];
    for (i, outcome) in outcomes.iter().enumerate() {
        assert!(matches!(outcome, Err(Error::InvalidArgument { .. })), "{i}: {outcome:?}");
    }
    assert_eq!(all.skip(usize::MAX).skip(usize::MAX).try_len()?, 0);
    assert_eq!(to_vec(on, all.step_by(usize::MAX - 1).rev())?, [usize::MAX - 1, 0]);
    assert_eq!(get(on, &slots, usize::MAX)?, None);
    Ok(())
}
