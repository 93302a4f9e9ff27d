//! What one rank does wrong is an error on all, and the next call works.

use crate::split::Rank;
use crate::support::{Affine, compose, ids, same, scramble, sorted_on, up};
use scramjet::prelude::*;
use scramjet::{Scratch, WithScratch};
use scramjet_cluster::{Cluster, Error, Result};

pub fn all(rank: Rank) -> Result<()> {
    for check in [errors_and_panics, calls_that_do_not_match, a_refusal_loses_no_item] {
        check(rank)?;
        assert_eq!(rank.cluster.all_gather(rank.cluster.rank())?, Vec::from_iter(0..rank.cluster.size()));
    }
    Ok(())
}

#[track_caller]
fn assert_failed<T>(outcome: Result<T>, culprit: usize, words: &str) {
    match outcome {
        Err(Error::Failed { rank, cause, .. }) => assert!(rank == culprit && cause.contains(words), "{rank}: {cause}"),
        other => panic!("{:?}", other.map(drop)),
    }
}

fn errors_and_panics(Rank { cluster, on, .. }: Rank) -> Result<()> {
    let (last, size) = (cluster.size() - 1, cluster.size());
    let is_last = cluster.rank() == last;
    let keys = up(on, &[1, u32::from(!is_last)]);
    assert_failed(cluster.find_if(on, &keys, |key| 8 / key == 0), last, "panicked");

    // This comes after the last step in which the ranks depend on each other.
    let (maps, mut out) = (up::<Affine>(on, &[(1, 2); 2]), Vector::with_capacity(on, if is_last { 1 } else { 2 })?);
    assert_failed(cluster.inclusive_scan(on, &maps, out.spare(), compose), last, "the output has room for 1");

    let counts = Vec::from_iter((0..size).map(|to| if to == 0 { 2 + usize::from(is_last) } else { 0 }));
    assert_failed(cluster.all_to_all(on, &keys, &counts), last, "add up to 3");
    let long = "a long cause ".repeat(2000);
    assert_failed(cluster.agree(if is_last { Err(&long) } else { Ok(()) }), last, &long);
    Ok(())
}

fn calls_that_do_not_match(Rank { cluster, on, .. }: Rank) -> Result<()> {
    if cluster.size() == 1 {
        return Ok(());
    }
    let (is_odd_one, mut keys) = (cluster.rank() == 1, up(on, &[3u32, 1, 2]));
    let assert_mismatch = |outcome: Result<()>, words: [&str; 2]| match outcome {
        Err(Error::Mismatch { rank: 1, expected, found, .. }) => {
            assert!(expected.contains(words[0]) && found.contains(words[1]), "{expected} and {found}");
        }
        other => panic!("{other:?}"),
    };
    let kinds = if is_odd_one { cluster.rebalance(on, &mut keys) } else { cluster.sort(on, &mut keys) };
    assert_mismatch(kinds, ["sort of u32", "rebalance of u32"]);
    let types = if is_odd_one { cluster.all_gather(1f32).map(drop) } else { cluster.all_gather(1u32).map(drop) };
    assert_mismatch(types, ["u32", "f32"]);
    let (bins, mut counts) = (2 + usize::from(is_odd_one), Vector::with_capacity(on, 3)?);
    assert_mismatch(cluster.bincount(on, &keys, counts.spare(), bins), ["2 bins", "3 bins"]);
    same(&sorted_on(&keys.to_vec()?, |key| key), &[1, 2, 3]);
    Ok(())
}

/// The last rank gets more and more memory, so that each of its requests is refused in turn.
fn a_refusal_loses_no_item(rank @ Rank { cluster, .. }: Rank) -> Result<()> {
    let (last, size) = (cluster.size() - 1, cluster.size());
    let all = Vec::from_iter(ids(0, 4000 * size).into_iter().map(scramble));
    // The last rank has few items at first, so that its share is too much for it.
    let own = &all[cluster.rank() * 4000..][..if cluster.rank() == last { 100 } else { 4000 }];
    let (host, all) = (&Auto::of(&Seq), sorted_on(&all[..4000 * last + 100], |key| key));
    for (refusals, bytes) in (0..).map(|step| step * 3000).enumerate() {
        let on = WithScratch::new(host, Scratch::new(host, if cluster.rank() == last { bytes } else { 1 << 20 })?)?;
        let (mut keys, mut values) = (up(host, own), up(host, own));
        let sorted = cluster.sort_by_key(&on, &mut keys, &mut values);
        let (keys, values) = (rank.joined(&keys)?, rank.joined(&values)?);
        same(&keys, &values);
        if sorted.is_ok() {
            assert!(refusals > 0);
            same(&keys, &all);
            return Ok(());
        }
        assert_failed(sorted, last, "scratch");
        same(&sorted_on(&keys, |key| key), &all);
    }
    unreachable!()
}

/// Rank 1 drops its cluster while the others go on.
pub fn one_leaves(cluster: &Cluster) -> Result<()> {
    for _ in 0..if cluster.rank() == 1 { 0 } else { 2 } {
        assert!(matches!(cluster.all_gather(0), Err(Error::Left { rank: 1, .. })));
    }
    Ok(())
}

/// Rank 0 sends rank 1 more bytes than 31 bits can count.
pub fn a_long_message(cluster: &Cluster) -> Result<()> {
    const LEN: usize = (1 << 28) + 5;
    let marks = || (0..LEN).step_by(1 << 22).flat_map(|i| [i, LEN - 1 - i]);
    let mut items = vec![0u64; if cluster.rank() == 0 { LEN } else { 0 }];
    marks().filter(|_| cluster.rank() == 0).for_each(|i| items[i] = i as u64 + 1);
    let (received, counts) = cluster.all_to_all(&Seq, &items, &[0, items.len()])?;
    if cluster.rank() == 1 {
        assert_eq!(counts, [LEN, 0]);
        assert!(marks().all(|i| received.view()[i] == i as u64 + 1));
    }
    Ok(())
}
