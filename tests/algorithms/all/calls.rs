//! What user code sees, and how often it runs.

use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(
    only_real_items,
    last_terms_are_not_folded,
    once_for_each_item,
    rejected_items_are_not_evaluated,
    searches_stop_early
);

fn only_real_items(on: &Auto) -> Outcome {
    fn of_threes(a: u32, b: u32) -> u32 {
        assert!(a == 3 && b == 3);
        3
    }
    fn less(a: u32, b: u32) -> bool {
        of_threes(a, b) < 3
    }
    for_all(on, |case| {
        let want = vec![3; case.len];
        let (threes, part) = (up(on, &want), case.up_to(case.len));
        let (left, right) = (threes.slice(..part), threes.slice(part..));
        assert_eq!(reduce(on, &threes, 3, of_threes)?, 3);
        writes(on, &want, |out| inclusive_scan(on, &threes, out, of_threes));
        let (one, offsets) = (&want[..case.len.min(1)], up(on, &[0, part, case.len]));
        selects(on, one, |out| reduce_by_key_by(on, &threes, &threes, discard(), out, |a, b| !less(a, b), of_threes));
        writes(on, &[3, 3], |out| segmented_reduce(on, &threes, &offsets, out, 3, of_threes));
        turns(on, &want, &want, |data| sort_by(on, data, less));
        turns(on, &want, &want, |data| sort_on(on, data, |x| of_threes(x, x) as u8));
        writes(on, &want, |out| merge_by(on, left, right, out, less));
        selects(on, &want[..part.max(case.len - part)], |out| set_union_by(on, left, right, out, less));
        Ok(())
    })
}

fn last_terms_are_not_folded(on: &Auto) -> Outcome {
    fn plus(a: u32, b: u32) -> u32 {
        a.checked_add(b).unwrap()
    }
    for_all(on, |case| {
        let last = |len: usize| (1..=len).map(move |i| if i == len { u32::MAX } else { 1 });
        writes(on, &ids(1, case.len), |out| exclusive_scan(on, &up(on, &Vec::from_iter(last(case.len))), out, 1, plus));

        let keys = case.runs();
        let runs = || keys.chunk_by(|a, b| a == b).map(<[u32]>::len);
        let (values, table) = (up(on, &Vec::from_iter(runs().flat_map(last))), up(on, &keys));
        // These keys have no end, and panic past that of the values.
        let table = table.view();
        let lazy_keys = counting(0).map(move |i| table[i]);
        let want = Vec::from_iter(runs().flat_map(|len| ids(1, len)));
        writes(on, &want, |out| exclusive_scan_by_key(on, lazy_keys, &values, out, 1, plus));
        Ok(())
    })
}

fn once_for_each_item(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (mut data, mut counts) = (up(on, &ids(0, case.len)), up(on, &vec![0u32; case.len]));
        let calls = counts.atomic_view();
        let pred = move |i: u32| calls.fetch_add(i as usize, 1) < 99 && is_odd(scramble(i));
        let eq = move |_: u32, second: u32| pred(second);
        copy_if(on, &data, discard(), pred)?;
        count_if(on, &data, pred)?;
        unique_copy_by(on, &data, discard(), eq)?;
        inclusive_scan_by_key_by(on, &data, constant(1), discard(), eq, op::plus)?;
        three_way_partition_copy(on, &data, discard(), discard(), discard(), pred, is_odd)?;
        partition(on, &mut data, pred)?;
        remove_if(on, &mut data, pred)?;
        // The first item is the second of no pair.
        same(&counts.to_vec()?, &mapped(&ids(0, case.len), |i| if i == 0 { 5 } else { 7 }));
        Ok(())
    })
}

fn rejected_items_are_not_evaluated(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let flags = case.flags();
        let (divisors, kept) =
            (up(on, &mapped(&flags, |flag| 4 * u32::from(flag))), filtered(&flags, |flag| flag).len());
        let (quotients, want) = (divisors.view().map(|x| 12 / x), mapped(&flags, |flag| 3 * u32::from(flag)));
        let (keep, drop) = (up(on, &flags), up(on, &mapped(&flags, |flag| !flag)));
        selects(on, &vec![3; kept], |out| copy_where(on, quotients, &keep, out));
        writes(on, &want, |out| replace_copy_where(on, quotients, &drop, out, 0));
        turns(on, &vec![0; case.len], &want, |out| scatter_where(on, quotients, counting(0), &keep, out));
        Ok(())
    })
}

fn searches_stop_early(on: &Auto) -> Outcome {
    assert_eq!(find(on, 0..u64::MAX, 20_000)?, Some(20_000));
    Ok(())
}
