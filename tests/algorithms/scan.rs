//! Running folds, with an operator that does not commute.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(inclusive, from_a_value, exclusive);

pub const INIT: Affine = (3, 4);

pub fn running(maps: &[Affine]) -> Vec<Affine> {
    let mut fold = None;
    mapped(maps, |map| *fold.insert(fold.map_or(map, |fold| compose(fold, map))))
}

pub fn running_before(maps: &[Affine]) -> Vec<Affine> {
    running(&[&[INIT], maps].concat())[..maps.len()].to_vec()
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
