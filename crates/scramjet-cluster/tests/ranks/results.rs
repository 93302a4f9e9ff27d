//! Every algorithm against a plain sequential model of the parts joined, with its bounds on balance and traffic.

use crate::split::{Rank, Split};
use crate::support::{Affine, Items, compose, half, ids, is_odd, mapped, paired, same, sorted_on, up};
use itertools::{EitherOrBoth, Itertools};
use scramjet::prelude::*;
use scramjet_cluster::Result;
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub fn all(rank: Rank) -> Result<()> {
    let checks =
        [folds, floats, searches, histograms, top_k, sorts, unique_and_rebalance, groups, joins, set_operations];
    for (seed, check) in (0..).zip(checks) {
        rank.for_any(seed, |a, b| check(rank, &a, &b));
    }
    Ok(())
}

fn maps_of(keys: &[u32]) -> Vec<Affine> {
    (0..).zip(keys).map(|(i, key)| (key | 1, i)).collect()
}

fn room<T: Plain>(on: &Auto, len: usize) -> Result<Items<T>> {
    Ok(Vector::with_capacity(on, len)?)
}

fn folds(rank @ Rank { cluster, on, .. }: Rank, a: &Split, _: &Split) -> Result<()> {
    let (maps, init) = (maps_of(&a.keys), (3, 5));
    let (part, keys) = (rank.part(a, &maps), rank.part(a, &a.keys));
    let (folded, sent) = rank.metered(|| cluster.reduce(on, &part, init, compose))?;
    assert_eq!((folded, sent), (maps.iter().copied().fold(init, compose), 0));
    let odd = on.iter(&keys).filter(is_odd);
    assert_eq!(cluster.count(odd)?, a.keys.iter().filter(|&&key| is_odd(key)).count());
    assert_eq!(
        cluster.sum(odd.map(u64::from))?,
        a.keys.iter().filter(|&&key| is_odd(key)).map(|&key| u64::from(key)).sum()
    );

    let running = |init| maps.iter().scan(init, |so_far, &map| Some(std::mem::replace(so_far, compose(*so_far, map))));
    let (mut inclusive, mut exclusive) = (room(on, part.len())?, room(on, part.len())?);
    cluster.inclusive_scan(on, &part, inclusive.spare(), compose)?;
    cluster.exclusive_scan(on, &part, exclusive.spare(), init, compose)?;
    same(
        &rank.joined(&inclusive)?,
        &running((1, 0)).zip(&maps).map(|(before, &map)| compose(before, map)).collect_vec(),
    );
    same(&rank.joined(&exclusive)?, &running(init).collect_vec());
    Ok(())
}

fn floats(rank @ Rank { cluster, on, .. }: Rank, a: &Split, _: &Split) -> Result<()> {
    let terms = Vec::from_iter((0..).zip(&a.keys).map(|(i, &key)| (key as i32 as f32 - 0.3) * 1.7f32.powi(i % 23)));
    let part = rank.part(a, &terms);
    let in_rank_order = cluster.all_gather(on.iter(&part).sum()?)?.into_iter().reduce(|a, b| a + b).unwrap();
    assert_eq!(cluster.sum(on.iter(&part))?.to_bits(), in_rank_order.to_bits());
    assert_eq!(cluster.reproducible_sum(on, &part)?.to_bits(), scramjet::reproducible_sum(&Seq, &terms)?.to_bits());
    Ok(())
}

fn searches(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    let (keys, needle) = (rank.part(a, &a.keys), a.keys.get(b.keys.len()).copied().unwrap_or(3));
    assert_eq!(cluster.find(on, &keys, needle)?, a.keys.iter().position(|&key| key == needle));
    assert_eq!(cluster.find_if(on, &keys, is_odd)?, a.keys.iter().position(|&key| is_odd(key)));

    // It starts as the first does, and is split otherwise.
    let mut other = b.keys.clone();
    other.iter_mut().zip(&a.keys).take(b.keys.len() * 2 / 3).for_each(|(to, from)| *to = *from);
    assert_eq!(
        cluster.mismatch(on, &keys, &rank.part(b, &other))?,
        a.keys.iter().zip(&other).position(|(a, b)| a != b)
    );
    assert_eq!(rank.metered(|| cluster.mismatch(on, &keys, &keys))?, (None, 0));
    Ok(())
}

fn histograms(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    let (keys, bins) = (rank.part(a, &a.keys), 1 + b.keys.len() % 13);
    let of_width =
        |width| Vec::from_iter((0..bins).map(|bin| a.keys.iter().filter(|&&key| key as usize / width == bin).count()));
    let mut counts = room(on, 3 * bins)?;
    cluster.bincount(on, &keys, counts.spare(), bins)?;
    cluster.histogram_even(on, &keys, counts.spare(), bins, 0..4 * bins as u32)?;
    cluster.histogram_by_edges(on, &keys, &up(on, &mapped(&ids(0, bins + 1), |edge| 9 * edge)), counts.spare())?;
    same(&counts.to_vec()?, &[1, 4, 9].map(of_width).concat());
    Ok(())
}

fn top_k(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    let (k, keys) = (b.keys.len() % 40, rank.part(a, &a.keys));
    let mut best = room(on, k)?;
    cluster.top_k_on(on, &keys, best.spare(), k, half)?;
    same(&best.to_vec()?, &sorted_on(&a.keys, |key| Reverse(half(key)))[..k.min(a.keys.len())]);
    Ok(())
}

fn assert_even(Rank { cluster, .. }: Rank, own: usize, all: usize) {
    assert_eq!(own, all / cluster.size() + usize::from(cluster.rank() < all % cluster.size()));
}

fn sorts(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    let len = a.keys.len();
    let (mut keys, mut values) = (rank.part(a, &a.keys), rank.part(a, &ids(0, len)));
    let ((), sent) = rank.metered(|| cluster.sort_by_key(on, &mut keys, &mut values))?;
    let sorted = sorted_on(&paired(&a.keys, &ids(0, len)), |pair| pair.0);
    same(&paired(&rank.joined(&keys)?, &rank.joined(&values)?), &sorted);
    assert_even(rank, keys.len(), len);
    let moved = values.to_vec()?.into_iter().filter(|&from| !rank.positions(a).contains(&(from as usize))).count();
    assert_eq!(sent, 8 * cluster.all_gather(moved)?.iter().sum::<usize>(), "only those cross that must, and once");

    let mut keys = rank.part(b, &b.keys);
    cluster.sort(on, &mut keys)?;
    same(&rank.joined(&keys)?, &sorted_on(&b.keys, |key| key));
    assert_even(rank, keys.len(), b.keys.len());
    Ok(())
}

fn unique_and_rebalance(rank @ Rank { cluster, on, .. }: Rank, a: &Split, _: &Split) -> Result<()> {
    let (mut keys, expected) = (rank.part(a, &a.keys), a.keys.iter().copied().dedup().collect_vec());
    cluster.unique(on, &mut keys)?;
    cluster.rebalance(on, &mut keys)?;
    same(&rank.joined(&keys)?, &expected);
    assert_even(rank, keys.len(), expected.len());
    Ok(())
}

fn groups(rank @ Rank { cluster, on, .. }: Rank, a: &Split, _: &Split) -> Result<()> {
    let pairs = paired(&a.keys, &maps_of(&a.keys));
    let mut model = BTreeMap::new();
    for &(key, map) in &pairs {
        model
            .entry(key)
            .and_modify(|(fold, count)| (*fold, *count) = (compose(*fold, map), *count + 1))
            .or_insert((map, 1));
    }
    let part = rank.part(a, &pairs);
    let ((keys, folds), sent) = rank.metered(|| cluster.grouped(on.iter(&part)).reduce(compose))?;
    let counts = cluster.grouped(on.iter(&part)).count()?.1;
    let found = paired(&rank.joined(&keys)?, &paired(&rank.joined(&folds)?, &rank.joined(&counts)?));
    same(&found, &Vec::from_iter(model));
    let combined: usize = cluster.all_gather(a.keys[rank.positions(a)].iter().unique().count())?.iter().sum();
    assert!(sent <= 12 * combined, "{sent} bytes for {combined} groups");
    Ok(())
}

fn joins(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    // Few enough keys tie for the rows to stay few.
    let pairs = |split: &Split| (0..).zip(&split.keys).map(|(i, key)| (key % 64 + i % 5 * 64, i)).collect_vec();
    let [left, right]: [Vec<(u32, u32)>; 2] = [a, b].map(pairs);
    let right = mapped(&right, |(key, i)| (key + i / 100 * 1000, i));
    let rows =
        left.iter().flat_map(|l| right.iter().filter(move |r| r.0 == l.0).map(move |r| (l.0, l.1, r.1))).collect_vec();
    let parts = (rank.part(a, &left), rank.part(b, &right));
    same(&rank.joined(&cluster.join(on.iter(&parts.0), on.iter(&parts.1))?)?, &rows);

    let (own, sent) = rank.metered(|| cluster.unordered_join(on.iter(&parts.0), on.iter(&parts.1)))?;
    assert!(own.to_vec()?.is_sorted_by_key(|row| (row.1, row.2)));
    same(&sorted_on(&rank.joined(&own)?, |row| (row.1, row.2)), &rows);
    assert!(sent <= 8 * (left.len() + right.len()));
    Ok(())
}

fn set_operations(rank @ Rank { cluster, on, .. }: Rank, a: &Split, b: &Split) -> Result<()> {
    let [left, right] = [a, b].map(|split| split.keys.iter().map(|key| key % 700).sorted().collect_vec());
    let (own_left, own_right) = (&rank.part(a, &left), &rank.part(b, &right));
    let model = |keeps: [bool; 3]| {
        let kept = |item| match item {
            EitherOrBoth::Left(&key) => keeps[0].then_some(key),
            EitherOrBoth::Both(&key, _) => keeps[1].then_some(key),
            EitherOrBoth::Right(&key) => keeps[2].then_some(key),
        };
        left.iter().merge_join_by(&right, Ord::cmp).filter_map(kept).collect_vec()
    };
    for (found, keeps) in [
        (cluster.set_union(on, own_left, own_right)?, [true, true, true]),
        (cluster.set_intersection(on, own_left, own_right)?, [false, true, false]),
        (cluster.set_difference(on, own_left, own_right)?, [true, false, false]),
        (cluster.set_symmetric_difference(on, own_left, own_right)?, [true, false, true]),
    ] {
        same(&rank.joined(&found)?, &model(keeps));
    }
    // Input that is not sorted gives some of its items.
    let found = rank.joined(&cluster.set_union(on, &rank.part(a, &a.keys), &rank.part(b, &b.keys))?)?;
    assert!(found.iter().all(|key| a.keys.contains(key) || b.keys.contains(key)));
    Ok(())
}
