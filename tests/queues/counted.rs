//! Scalars and counted vectors against plain models, with a queue and without one.

use crate::support::*;
use crate::{cause_of, refused};
use itertools::Itertools;
use scramjet::prelude::*;
use scramjet::{Counted, Error, Result, Scalar, counted};

under_every_policy!(chains_give_scalars, chains_take_and_give, flat_maps, scans_and_runs, sorts, merges_and_sets);
under_every_policy!(too_many_items, bad_ranges, light_and_heavy_ranges);

type Kept<T> = Counted<T, Dynamic>;

/// The items in a vector that had others before, and has more room.
fn kept<T: Plain>(on: &Auto, items: &[T], more: usize) -> Result<Kept<T>> {
    let mut kept = Counted::with_capacity(on, items.len() + more)?;
    on.iter(&up(on, &reversed(items))).collect_into(&mut kept)?;
    on.iter(&up(on, items)).collect_into(&mut kept).map(|()| kept)
}

/// Calls `test` with each case under a queue, and with an amount of spare room: none, a little, or many tiles.
fn for_all_queued(on: &Auto, test: impl Fn(&Auto, &mut Case, usize) -> Outcome) -> Outcome {
    let queued = on.queued()?;
    test(on, &mut Case::new(3000, 5, 1), 9000)?;
    for_all(on, |case| {
        let more = [0, 1, 30_000][case.up_to(2)];
        test(&queued, case, more)
    })
}

fn chains_give_scalars(on: &Auto) -> Outcome {
    for_all_queued(on, |on, case, more| {
        let words = case.words();
        let (items, odd) = (kept(on, &words, more)?, filtered(&words, is_odd));
        let chain = on.iter(&items).filter(is_odd);
        let (mut sum, mut count) = (Scalar::new(on, 7)?, Scalar::new(on, 7)?);
        let (mut least, mut greatest) = (Scalar::new(on, Some(7))?, Scalar::new(on, Some(7))?);
        chain.map(u64::from).sum_into(&mut sum)?;
        chain.count_into(&mut count)?;
        chain.min_into(&mut least)?;
        chain.max_into(&mut greatest)?;
        assert_eq!((sum.read()?, count.read()?), (odd.iter().copied().map(u64::from).sum(), odd.len()));
        // The bytes beside a `None` are not written, so the options are compared where they are.
        let (least, greatest) = (least.view(), greatest.view());
        let want = (odd.iter().copied().min(), odd.iter().copied().max());
        assert!(all_of(on, 0..1, move |_| (least.get(), greatest.get()) == want)?);
        Ok(())
    })
}

fn chains_take_and_give(on: &Auto) -> Outcome {
    for_all_queued(on, |on, case, more| {
        let words = case.words();
        let (items, mut halves) = (kept(on, &words, more)?, Counted::with_capacity(on, case.len)?);
        on.iter(&items).filter_map(|x| is_odd(x).then(|| half(x))).collect_into(&mut halves)?;
        let want = mapped(&filtered(&words, is_odd), half);

        let (mut tally, count) = (Vector::filled(on, 2, 0usize)?, halves.count());
        let slots = tally.atomic_view();
        on.iter(&halves).for_each(move |x| _ = slots.fetch_add(x as usize % 2, count.get()))?;
        assert_eq!(tally.to_vec()?, [0, 1].map(|bit| want.len() * want.iter().filter(|&x| x % 2 == bit).count()));

        // A chain that ends on the host reads the count first.
        same(&on.iter(&halves).to_vec()?, &want);
        same(&to_vec(on, halves.view()?)?, &want);
        assert_eq!((halves.len()?, halves.is_empty()?), (want.len(), want.is_empty()));
        same(&halves.into_vector()?.to_vec()?, &want);
        Ok(())
    })
}

/// Lengths that are even, or mostly 0 with a few long ones. Around 32,768 rows a selection starts to take full tiles.
fn flat_maps(on: &Auto) -> Outcome {
    let check = |on: &Auto, lengths: &[u32], more: usize| -> Outcome {
        let all = || lengths.iter().flat_map(|&len| 0..len);
        let (lengths, want) = (kept(on, lengths, more)?, all().filter(|&x| is_odd(x)).collect_vec());
        let (mut got, mut sum) = (Counted::with_capacity(on, want.len())?, Scalar::new(on, 0)?);
        let rows = on.iter(&lengths).flat_map(|len| 0..len);
        rows.filter(is_odd).collect_into(&mut got)?;
        rows.map(u64::from).sum_into(&mut sum)?;
        same(&got.to_vec()?, &want);
        assert_eq!(sum.read()?, all().map(u64::from).sum());
        rows.flat_map(|x| 0..x % 3).map(u64::from).sum_into(&mut sum)?;
        assert_eq!(sum.read()?, all().flat_map(|x| 0..x % 3).map(u64::from).sum());
        Ok(())
    };
    for lengths in [vec![32_768], vec![3; 10_923], vec![0, 0, 40_000, 0, 1]] {
        check(&Auto::of(&on.queued()?), &lengths, 5)?;
    }
    for_all_queued(on, |on, case, more| {
        let is_even = case.up_to(1) == 0;
        check(
            on,
            &mapped(&case.words(), |x| {
                if is_even {
                    2
                } else if x % 97 == 0 {
                    x % 150
                } else {
                    0
                }
            }),
            more,
        )
    })
}

fn scans_and_runs(on: &Auto) -> Outcome {
    for_all_queued(on, |on, case, more| {
        let (keys, maps) = (case.runs(), case.items(affine));
        let running =
            |start| maps.iter().scan(start, |so_far, &map| Some(std::mem::replace(so_far, compose(*so_far, map))));
        let (mut inclusive, mut exclusive) = (kept(on, &maps, more)?, kept(on, &maps, more)?);
        counted::inclusive_scan_in_place(on, &mut inclusive, compose)?;
        counted::exclusive_scan_in_place(on, &mut exclusive, (3, 4), compose)?;
        same(
            &inclusive.to_vec()?,
            &running((1, 0)).zip(&maps).map(|(before, &map)| compose(before, map)).collect_vec(),
        );
        same(&exclusive.to_vec()?, &running((3, 4)).collect_vec());

        let pairs = paired(&keys, &maps);
        let join =
            |a: (u32, Affine), b: (u32, Affine)| if a.0 == b.0 { Ok((a.0, compose(a.1, b.1))) } else { Err((a, b)) };
        let want = pairs.iter().copied().coalesce(join).collect_vec();
        let mut got = Counted::with_capacity(on, want.len())?;
        counted::reduce_by_key(on, &kept(on, &pairs, more)?, &mut got, compose)?;
        same(&got.to_vec()?, &want);
        Ok(())
    })
}

fn sorts(on: &Auto) -> Outcome {
    for_all_queued(on, |on, case, more| {
        let (keys, bytes) = (case.keys(), case.items(|rng| rng.u8(..)));
        let pairs = paired(&keys, &ids(0, case.len));
        let (mut got_keys, mut got_bytes, mut got_pairs) =
            (kept(on, &keys, more)?, kept(on, &bytes, more)?, kept(on, &pairs, more)?);
        counted::sort(on, &mut got_keys)?;
        counted::sort(on, &mut got_bytes)?;
        counted::sort_on(on, &mut got_pairs, |(key, _)| key as u16)?;
        same(&got_keys.to_vec()?, &sorted_on(&keys, |key| key));
        same(&got_bytes.to_vec()?, &sorted_on(&bytes, |byte| byte));
        same(&got_pairs.to_vec()?, &sorted_on(&pairs, |(key, _)| key as u16));
        Ok(())
    })
}

/// The namesakes on plain vectors are the models. Their own tests compare them with loops.
fn merges_and_sets(on: &Auto) -> Outcome {
    for_all_queued(on, |on, case, more| {
        let (left, right) = case.sides();
        let (a, b, room) = (kept(on, &left, more)?, kept(on, &right, more / 2)?, left.len() + right.len());
        let mut out = Counted::with_capacity(on, room)?;
        macro_rules! check {
            ($($name:ident),*) => {$(
                counted::$name(on, &a, &b, &mut out)?;
                same(&out.to_vec()?, &try_written(&Seq, room, |want| $name(&Seq, &left, &right, want).map(drop))?);
            )*};
        }
        check!(merge, set_union, set_intersection, set_difference, set_symmetric_difference);
        Ok(())
    })
}

fn too_many_items(on: &Auto) -> Outcome {
    for mut queued in [None, Some(on.queued()?)] {
        let policy = |queued: &Option<scramjet::Queued<Auto>>| queued.as_ref().map_or(on.clone(), Auto::of);
        let (items, mut out) = (kept(&policy(&queued), &ids(0, 9000), 1)?, kept(&policy(&queued), &[7], 99)?);
        for (is_merge, want) in [(false, 4500), (true, 18_000)] {
            let on = &policy(&queued);
            let call = match is_merge {
                false => on.iter(&items).filter(is_odd).collect_into(&mut out),
                true => counted::merge(on, &items, &items, &mut out),
            };
            let cause = cause_of(call.and_then(|()| out.len()));
            assert!(matches!(cause, Error::OutputTooShort { needed, len: 100, .. } if needed == want), "{cause}");
            queued.as_mut().map_or(Ok(()), |queued| queued.reset())?;

            let on = &policy(&queued);
            refused(out.to_vec(), "lost");
            refused(on.iter(&out).count(), "lost");
            refused(counted::sort(on, &mut out), "lost");
            on.iter(&items).filter(|x| x < 2).collect_into(&mut out)?;
            assert_eq!(out.to_vec()?, [0, 1]);
        }
    }
    Ok(())
}

/// A device selects from parts of few items at once, up to the first part with many. That may lie anywhere, or nowhere.
fn light_and_heavy_ranges(on: &Auto) -> Outcome {
    let on = on.queued()?;
    let shapes = [(0, 0), (1, 0), (33, 32), (2100, 0), (2100, 1500), (2100, 2099), (2100, 2100), (17_000, 9000)];
    for (rows, heavy) in shapes.into_iter().chain([(unless_small(132_000, 0), 131_999)]) {
        let length = move |row: u32| if row == heavy { 1500 } else { u32::from(row < 9900) * (scramble(row) % 4) };
        let spans = move |row| row * 2..row * 2 + length(row);
        let want = (0..rows).filter(|row| row % 7 != 3).flat_map(spans).filter(|&x| is_odd(x)).map(half).collect_vec();
        let mut calls = Vector::from_slice(&on, &[0u32])?;
        let counter = calls.atomic_view();
        let counted = move |x| (counter.fetch_add(0, 1), is_odd(x)).1;
        let odd = on.iter(0..rows).filter(|row| row % 7 != 3).flat_map(spans).filter(counted);
        let mut got = Counted::with_capacity(&on, want.len())?;
        odd.flat_map(|x| Some(half(x))).collect_into(&mut got)?;
        same(&got.to_vec()?, &want);
        let mut wide = Counted::with_capacity(&on, want.len())?;
        odd.map(|x| [half(x); 12]).collect_into(&mut wide)?;
        same(&wide.to_vec()?, &mapped(&want, |x| [x; 12]));
        let items = (0..rows).filter(|row| row % 7 != 3).map(length).sum::<u32>();
        assert_eq!(calls.to_vec()?, [2 * items]);
    }
    Ok(())
}

fn bad_ranges(on: &Auto) -> Outcome {
    let mut on = on.queued()?;
    for (len, words) in [(1 << 27, "rows from a `flat_map` into a `Counted`"), (u64::MAX, "than a `usize` can count")] {
        let mut out = Counted::with_capacity(&on, 2)?;
        let call = on.iter(0..2).flat_map(move |_| 0..len).filter(|x| x == 0).collect_into(&mut out);
        refused(call.and_then(|()| on.wait()), words);
        on.reset()?;
    }
    Ok(())
}
