//! Running folds that start again with each run of keys.

use crate::scan::{INIT, running, running_before};
use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(inclusive_by_key, exclusive_by_key);

fn by_runs(keys: &[u32], maps: &[Affine], eq: fn(u32, u32) -> bool, scan: fn(&[Affine]) -> Vec<Affine>) -> Vec<Affine> {
    paired(keys, maps).chunk_by(|a, b| eq(a.0, b.0)).flat_map(|run| scan(&mapped(run, |pair| pair.1))).collect()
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
