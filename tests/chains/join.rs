//! Joins, with right keys that are distinct and with some that repeat.

use crate::support::*;
use itertools::Itertools;
use scramjet::prelude::*;

under_every_policy!(of_every_kind, on_wide_keys, larger_than_memory);

/// Each left pair beside each of its matches, or beside `None`.
fn model<K: Copy + Eq + std::hash::Hash>(left: &[(K, u32)], right: &[(K, u32)]) -> Vec<(K, u32, Option<u32>)> {
    let matches = right.iter().map(|&(key, value)| (key, Some(value))).into_group_map();
    let of = |key| matches.get(&key).map_or(&[None][..], Vec::as_slice);
    left.iter().flat_map(|&(key, item)| of(key).iter().map(move |&value| (key, item, value))).collect()
}

fn inner<K: Copy>(joined: &[(K, u32, Option<u32>)]) -> Vec<(K, u32, u32)> {
    joined.iter().filter_map(|&(key, item, value)| Some((key, item, value?))).collect()
}

/// Keys from a span in which half are missing. They are distinct, or a few repeat, or one also repeats often.
fn right_keys(case: &mut Case) -> Vec<u32> {
    let len = [case.len, case.len / 9, case.up_to(3)][case.up_to(2)].min(case.len);
    let mut keys = mapped(&case.permutation()[..len], |key| 2 * key);
    let kind = case.up_to(3);
    keys.extend_from_within(..[0, 0, len.min(5), len / 2][kind]);
    keys.extend(std::iter::repeat_n(2, if kind == 3 { 40 } else { 0 }));
    keys
}

fn of_every_kind(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (keys, span) = (right_keys(case), 2 * case.len as u32 + 1);
        // The shift gives keys that differ only in their high bits.
        let shift = [0, span.leading_zeros()][case.up_to(1)];
        let left = paired(&mapped(&case.words(), |word| (word % span) << shift), &ids(0, case.len));
        let right = paired(&mapped(&keys, |key| key << shift), &ids(7, keys.len()));
        let (left_up, right_up, is_kept) = (up(on, &left), up(on, &right), |(_, id): (u32, u32)| id % 5 != 4);
        let (got, other) = (on.iter(&left_up).filter(is_kept), on.iter(&right_up).filter(is_kept));
        let want = model(&filtered(&left, is_kept), &filtered(&right, is_kept));
        same(&got.left_join(other).to_vec()?, &want);
        same(&got.join(other).to_vec()?, &inner(&want));
        assert_eq!(got.join(other).count()?, inner(&want).len());

        let (found, missing) = want.iter().dedup_by(|a, b| a.1 == b.1).partition::<Vec<_>, _>(|row| row.2.is_some());
        let keys = other.map(|(key, _)| key);
        same(&got.semi_join(keys).to_vec()?, &mapped(&found, |&(key, item, _)| (key, item)));
        same(&got.anti_join(keys).to_vec()?, &mapped(&missing, |&(key, item, _)| (key, item)));
        Ok(())
    })
}

/// So many keys that some of their hashes of 32 bits collide, each of which occurs once, and then twice.
fn on_wide_keys(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Sim { 3000 } else { unless_small(300_000, 3000) };
    let keys = Vec::from_iter((0..len).map(|i| (random_bits(1, i), i as u8)));
    let left = paired(&reversed(&keys), &ids(0, len));
    for keys in [keys[len / 9..].to_vec(), keys[len / 9..].repeat(2)] {
        let right = paired(&keys, &ids(0, keys.len()));
        same(&on.iter(&up(on, &left)).join(&up(on, &right)).to_vec()?, &inner(&model(&left, &right)));
    }
    Ok(())
}

fn larger_than_memory(on: &Auto) -> Outcome {
    let len: u32 = if kind(on) == Kind::Sim { 70_000 } else { unless_small(1 << 20, 70_000) };
    let side = on.iter(0..len).map(|id| (7u32, id));
    assert_eq!(side.join(side).count()?, (len as usize).pow(2));
    // Wide items, so that no machine has the memory.
    let too_many = side.join(side).map(|(_, left, right)| [[left, right]; 32]).collect();
    assert!(matches!(too_many, Err(scramjet::Error::OutOfMemory { .. })), "{too_many:?}");
    Ok(())
}
