//! Set operations, against a model that counts the copies of each key.

use crate::support::*;
use scramjet::prelude::*;
use std::collections::BTreeMap;

under_every_policy!(union, intersection, difference, symmetric_difference, long_inputs, of_zips);

/// A key, and a number that tells which copy of it this is.
type Tagged = (u32, u32);

/// What an operation keeps of the copies of one key on the two sides.
type Rule = fn(&[Tagged], &[Tagged]) -> Vec<Tagged>;

const UNION: Rule = |a, b| [a, &b[a.len().min(b.len())..]].concat();
const INTERSECTION: Rule = |a, b| a[..a.len().min(b.len())].to_vec();
const DIFFERENCE: Rule = |a, b| a[a.len().min(b.len())..].to_vec();
const SYMMETRIC_DIFFERENCE: Rule = |a, b| [DIFFERENCE(a, b), DIFFERENCE(b, a)].concat();

/// The keys and the tags of the result. Tags count from 0 on the left and from `RIGHT` on the right.
fn model(left: &[u32], right: &[u32], key: fn(u32) -> u32, rule: Rule) -> (Vec<u32>, Vec<u32>) {
    let mut copies = BTreeMap::<u32, [Vec<Tagged>; 2]>::new();
    for (side, items, first) in [(0, left, 0), (1, right, RIGHT)] {
        items.iter().zip(first..).for_each(|(&item, tag)| copies.entry(key(item)).or_default()[side].push((item, tag)));
    }
    copies.values().flat_map(|[a, b]| rule(a, b)).unzip()
}

const RIGHT: u32 = 1 << 30;

/// The two sides, rising and also falling, and their tags.
struct Sides {
    rising: [Items<u32>; 2],
    falling: [Items<u32>; 2],
    tags: [Items<u32>; 2],
    keys: Vec<u32>,
    falling_keys: Vec<u32>,
    keys_on_half: Vec<u32>,
    kept_tags: Vec<u32>,
}

impl Sides {
    fn new(on: &Auto, case: &mut Case, rule: Rule) -> Self {
        let (a, b) = case.sides();
        let (keys, kept_tags) = model(&a, &b, |x| x, rule);
        Self {
            rising: [&a, &b].map(|side| up(on, side)),
            falling: [&a, &b].map(|side| up(on, &mapped(side, |x| !x))),
            tags: [up(on, &ids(0, a.len())), up(on, &ids(RIGHT, b.len()))],
            falling_keys: mapped(&keys, |x| !x),
            keys_on_half: model(&a, &b, half, rule).0,
            keys,
            kept_tags,
        }
    }
}

/// A test of the five forms of one operation. `$right` is the index of the right tags, if the operation takes them.
macro_rules! forms {
    ($test:ident, $rule:ident, $plain:ident $by:ident $on:ident $by_key:ident $by_key_by:ident $(, $right:literal)?) => {
        fn $test(on: &Auto) -> Outcome {
            for_all(on, |case| {
                let s = Sides::new(on, case, $rule);
                let ([a, b], [c, d]) = (&s.rising, &s.falling);
                selects(on, &s.keys, |out| $plain(on, a, b, out));
                selects(on, &s.falling_keys, |out| $by(on, c, d, out, op::greater));
                selects(on, &s.keys_on_half, |out| $on(on, a, b, out, half));

                let mut keys = Vector::with_capacity(on, 2 * case.len)?;
                selects(on, &s.kept_tags, |out| $by_key(on, a, b, &s.tags[0], $(&s.tags[$right],)? keys.spare(), out));
                selects(on, &s.kept_tags, |out| {
                    $by_key_by(on, c, d, &s.tags[0], $(&s.tags[$right],)? keys.spare(), out, op::greater)
                });
                same(&keys.to_vec()?, &[s.keys, s.falling_keys].concat());
                Ok(())
            })
        }
    };
}

forms!(union, UNION, set_union set_union_by set_union_on set_union_by_key set_union_by_key_by, 1);
forms!(
    intersection, INTERSECTION,
    set_intersection set_intersection_by set_intersection_on set_intersection_by_key set_intersection_by_key_by
);
forms!(
    difference, DIFFERENCE,
    set_difference set_difference_by set_difference_on set_difference_by_key set_difference_by_key_by
);
forms!(
    symmetric_difference, SYMMETRIC_DIFFERENCE,
    set_symmetric_difference set_symmetric_difference_by set_symmetric_difference_on
    set_symmetric_difference_by_key set_symmetric_difference_by_key_by, 1
);

fn long_inputs(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        case.spread = case.spread.min(5000);
        let (a, b) = case.sides();
        let (want, _) = model(&a, &b, |x| x, SYMMETRIC_DIFFERENCE);
        selects(on, &want, |out| set_symmetric_difference(on, &up(on, &a), &up(on, &b), out));
        Ok(())
    })
}

fn of_zips(on: &Auto) -> Outcome {
    let (mut values, mut ids) = (Vector::from_slice(on, &[7u32, 3, 9, 1])?, collect(on, counting(10u32).take(4))?);
    let (old, mut kept) = (Vector::from_slice(on, &[3, 9])?, Vector::with_capacity(on, 4)?);
    sort_by_key(on, &mut values, &mut ids)?;
    let out = zip((discard(), kept.spare()));
    set_difference_by(on, zip((&values, &ids)), zip((&old, constant(0))), out, |a, b| a.0 < b.0)?;
    same(&kept.to_vec()?, &[13, 10]);
    Ok(())
}
