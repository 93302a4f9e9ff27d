//! What chains give.

use crate::support::{Affine, compose, filtered, ids, is_odd, mapped, paired, same, under_every_policy, up};
use crate::{capped, for_any_keys, keys_of};
use scramjet::prelude::*;
use scramjet::{Error, PinnedBuffer, Result, Streamed};
use std::collections::BTreeMap;

under_every_policy!(folds, outputs_and_scans, groups, a_queue_and_its_tables_can_be_used);

fn as_map((i, key): (usize, u32)) -> Option<Affine> {
    (key % 3 != 0).then_some((key | 1, i as u32))
}

fn maps_of(keys: &[u32]) -> Vec<Affine> {
    keys.iter().copied().enumerate().filter_map(as_map).collect()
}

fn folds(on: &Auto) {
    for_any_keys(on, |keys, spare| {
        let odd = filtered(keys, is_odd);
        let sums = capped(on, spare, |it| it.iter(keys).filter(is_odd).map(|key| (u64::from(key), 1)).sum())?;
        assert_eq!(sums, (odd.iter().copied().map(u64::from).sum(), odd.len()));
        let numbered = zip((counting(0), keys));
        let folded = capped(on, spare, |it| it.iter(numbered).filter_map(as_map).reduce(compose))?;
        assert_eq!(folded, maps_of(keys).into_iter().reduce(compose));
        assert_eq!(
            capped(on, spare, |it| it.iter(keys).fold(0, op::max, op::max))?,
            keys.iter().copied().fold(0, u32::max)
        );

        let needle = keys.get(keys.len() * 3 / 4).copied().unwrap_or(0);
        let found = capped(on, spare, |it| it.iter(numbered).find(move |(_, key)| key == needle))?;
        assert_eq!(found, keys.iter().copied().enumerate().find(|&(_, key)| key == needle));

        let terms = mapped(keys, |key| (key as i32 as f32 - 0.3) * 1.7f32.powi(key as i32 % 23));
        let sum = capped(on, spare, |it| it.iter(&terms).reproducible_sum())?;
        assert_eq!(sum.to_bits(), scramjet::reproducible_sum(&Seq, &terms)?.to_bits());
        Ok(())
    });
}

fn outputs_and_scans(on: &Auto) {
    for_any_keys(on, |keys, spare| {
        let (maps, mut pinned) = (maps_of(keys), PinnedBuffer::filled(on, keys.len(), 0)?);
        pinned.copy_from_slice(keys);
        let numbered = zip((counting(0), &pinned));
        same(&capped(on, spare, |it| it.iter(numbered).filter_map(as_map).to_vec())?, &maps);

        let running =
            |init| maps.iter().scan(init, |so_far, &map| Some(std::mem::replace(so_far, compose(*so_far, map))));
        let mut out = PinnedBuffer::filled(on, maps.len() + 1, (0, 0))?;
        let len = capped(on, spare, |it| it.iter(numbered).filter_map(as_map).inclusive_scan(&mut out, compose))?;
        same(&out[..len], &Vec::from_iter(running((1, 0)).zip(&maps).map(|(before, &map)| compose(before, map))));
        let len =
            capped(on, spare, |it| it.iter(numbered).filter_map(as_map).exclusive_scan(&mut out, (3, 5), compose))?;
        same(&out[..len], &Vec::from_iter(running((3, 5))));
        assert_eq!(out[len], (0, 0));

        let short = &mut out[..maps.len() / 2];
        match capped(on, spare, |it| it.iter(numbered).filter_map(as_map).copy_to(short)) {
            Err(Error::OutputTooShort { needed, len, .. }) => assert_eq!((needed, len), (maps.len(), maps.len() / 2)),
            other => assert_eq!((other?, maps.len()), (0, 0)),
        }
        Ok(())
    });
}

fn check_groups(on: &Auto, keys: &[u32], spare: usize) -> Result<()> {
    let maps = Vec::from_iter((0..).zip(keys).map(|(i, key)| (key | 1, i)));
    let mut model = BTreeMap::new();
    for (key, map) in paired(keys, &maps) {
        model.entry(key).and_modify(|fold| *fold = compose(*fold, map)).or_insert(map);
    }
    let (keys, folds) = capped(on, spare, |it| it.iter(zip((keys, &maps))).grouped().reduce(compose))?;
    same(&paired(&keys, &folds), &Vec::from_iter(model));
    Ok(())
}

fn groups(on: &Auto) {
    for_any_keys(on, |keys, spare| check_groups(on, keys, spare));
}

#[test]
fn more_runs_of_groups_than_one_pass_merges() -> Result<()> {
    check_groups(&Auto::of(&Seq), &mapped(&keys_of(3, 270_000, 1), |key| key % 3000), 0)
}

#[test]
fn zeros_are_one_group() -> Result<()> {
    let keys = mapped(&ids(0, 5000), |i| [-0.0, f32::NAN, 0.0, 1.0][i as usize % 4]);
    let host = Streamed::new(&Seq);
    let Err(Error::CapTooSmall { needed, .. }) = host.clone().with_cap(0).iter(&keys).counts() else { panic!() };
    let (keys, counts) = host.with_cap(needed).iter(&keys).counts()?;
    assert_eq!(
        (mapped(&keys, f32::to_bits), counts),
        (mapped(&[-0.0, 1.0, f32::NAN], f32::to_bits), vec![2500, 1250, 1250])
    );
    Ok(())
}

fn a_queue_and_its_tables_can_be_used(on: &Auto) -> Result<()> {
    let (on, keys) = (&*on.queued()?, keys_of(1, 3000, 1));
    let table = up(on, &[10u32, 11, 12, 13, 14]);
    let table = table.view();
    let found = capped(on, 0, |it| it.iter(&keys).map(move |key| table[key as usize]).to_vec())?;
    same(&found, &mapped(&keys, |key| key + 10));
    Ok(())
}
