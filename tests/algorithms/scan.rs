//! Running folds, with an operator that does not commute.

use crate::case::{for_all, for_all_and_long};
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;

under_every_policy!(inclusive, from_a_value, exclusive, inclusive_by_key, exclusive_by_key);

const INIT: Affine = (3, 4);

fn running(maps: &[Affine]) -> Vec<Affine> {
    let mut fold = None;
    mapped(maps, |map| *fold.insert(fold.map_or(map, |fold| compose(fold, map))))
}

fn running_before(maps: &[Affine]) -> Vec<Affine> {
    running(&[&[INIT], maps].concat())[..maps.len()].to_vec()
}

fn by_runs(keys: &[u32], maps: &[Affine], eq: fn(u32, u32) -> bool, scan: fn(&[Affine]) -> Vec<Affine>) -> Vec<Affine> {
    paired(keys, maps).chunk_by(|a, b| eq(a.0, b.0)).flat_map(|run| scan(&mapped(run, |pair| pair.1))).collect()
}

fn inclusive(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let maps = case.items(affine);
        writes(on, &running(&maps), |out| inclusive_scan(on, &up(on, &maps), out, compose));
        turns(on, &maps, &running(&maps), |data| inclusive_scan_in_place(on, data, compose));
        Ok(())
    })
}

fn from_a_value(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let maps = case.items(affine);
        let want = mapped(&running(&maps), |fold| compose(INIT, fold));
        writes(on, &want, |out| inclusive_scan_from(on, &up(on, &maps), out, INIT, compose));
        turns(on, &maps, &want, |data| inclusive_scan_from_in_place(on, data, INIT, compose));
        Ok(())
    })
}

fn exclusive(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let maps = case.items(affine);
        writes(on, &running_before(&maps), |out| exclusive_scan(on, &up(on, &maps), out, INIT, compose));
        turns(on, &maps, &running_before(&maps), |data| exclusive_scan_in_place(on, data, INIT, compose));
        Ok(())
    })
}

fn inclusive_by_key(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (k, maps) = (case.runs(), case.items(affine));
        let (keys, values) = (up(on, &k), up(on, &maps));
        let want = by_runs(&k, &maps, op::equal, running);
        writes(on, &want, |out| inclusive_scan_by_key(on, &keys, &values, out, compose));
        turns(on, &maps, &want, |data| inclusive_scan_by_key_in_place(on, &keys, data, compose));
        let want = by_runs(&k, &maps, follows, running);
        writes(on, &want, |out| inclusive_scan_by_key_by(on, &keys, &values, out, follows, compose));
        turns(on, &maps, &want, |data| inclusive_scan_by_key_in_place_by(on, &keys, data, follows, compose));
        Ok(())
    })
}

fn exclusive_by_key(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (k, maps) = (case.runs(), case.items(affine));
        let (keys, values) = (up(on, &k), up(on, &maps));
        let want = by_runs(&k, &maps, op::equal, running_before);
        writes(on, &want, |out| exclusive_scan_by_key(on, &keys, &values, out, INIT, compose));
        turns(on, &maps, &want, |data| exclusive_scan_by_key_in_place(on, &keys, data, INIT, compose));
        let want = by_runs(&k, &maps, follows, running_before);
        writes(on, &want, |out| exclusive_scan_by_key_by(on, &keys, &values, out, INIT, follows, compose));
        turns(on, &maps, &want, |data| exclusive_scan_by_key_in_place_by(on, &keys, data, INIT, follows, compose));
        Ok(())
    })
}
