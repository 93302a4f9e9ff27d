//! Algorithms that treat each index alone.

use crate::case::{for_all, for_all_and_long};
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;

under_every_policy!(copies, fills, transforms, conditional_transforms, replaces, differences, visits);

fn copies(on: &Auto) -> Outcome {
    for_all_and_long(on, |case| {
        let (a, b) = (case.words(), case.words());
        let (mut left, mut right) = (up(on, &a), up(on, &b));
        writes(on, &a, |out| copy(on, &left, out));
        same(&collect(on, &left)?.to_vec()?, &a);
        let i = case.up_to(case.len);
        assert_eq!(get(on, &left, i)?, a.get(i).copied());
        swap_ranges(on, &mut left, &mut right)?;
        same(&left.to_vec()?, &b);
        same(&right.to_vec()?, &a);
        Ok(())
    })
}

fn fills(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let indices = 0..case.len;
        writes(on, &vec![7u32; case.len], |out| fill(on, out, 7));
        let counters: Vec<i8> =
            std::iter::successors(Some(-100i8), |x| Some(x.wrapping_add(3))).take(case.len).collect();
        writes(on, &counters, |out| sequence(on, out, -100, 3));
        writes(on, &Vec::from_iter(indices.clone().map(|i| 1.0 - i as f64 / 4.0)), |out| sequence(on, out, 1.0, -0.25));
        writes(on, &Vec::from_iter(indices.map(|i| i * i)), |out| tabulate(on, out, |i| i * i));
        Ok(())
    })
}

fn transforms(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, y) = (case.words(), case.items(|rng| rng.u64(..1 << 40)));
        let (xs, a) = (up(on, &x), u64::from(case.spread % 100));
        writes(on, &mapped(&x, half), |out| transform(on, &xs, out, half));
        turns(on, &x, &mapped(&x, half), |data| transform_in_place(on, data, half));
        let axpy = move |x: u32, y: u64| a * u64::from(x) + y;
        turns(on, &y, &mapped(&paired(&x, &y), |(x, y)| axpy(x, y)), |y| transform_in_place_with(on, &xs, y, axpy));
        Ok(())
    })
}

fn conditional_transforms(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (flags, before) = (case.flags(), case.words());
        let x = odd_where(&flags);
        let want = mapped(&paired(&x, &before), |(x, old)| if is_odd(x) { half(x) } else { old });
        turns(on, &before, &want, |out| transform_if(on, &up(on, &x), out, half, is_odd));
        turns(on, &before, &want, |out| transform_where(on, &up(on, &x), &up(on, &flags), out, half));
        Ok(())
    })
}

fn replaces(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.keys();
        let (xs, flags) = (up(on, &x), up(on, &mapped(&x, is_odd)));
        let no_zeros = mapped(&x, |x| if x == 0 { 99 } else { x });
        turns(on, &x, &no_zeros, |data| replace(on, data, 0, 99));
        writes(on, &no_zeros, |out| replace_copy(on, &xs, out, 0, 99));
        let no_odds = mapped(&x, |x| if is_odd(x) { 98 } else { x });
        turns(on, &x, &no_odds, |data| replace_if(on, data, 98, is_odd));
        turns(on, &x, &no_odds, |data| replace_where(on, data, &flags, 98));
        writes(on, &no_odds, |out| replace_copy_if(on, &xs, out, 98, is_odd));
        writes(on, &no_odds, |out| replace_copy_where(on, &xs, &flags, out, 98));
        Ok(())
    })
}

fn differences(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.words();
        let want: Vec<u32> =
            x.first().copied().into_iter().chain(x.windows(2).map(|w| w[1].wrapping_sub(w[0]))).collect();
        writes(on, &want, |out| adjacent_difference(on, &up(on, &x), out, u32::wrapping_sub));
        turns(on, &x, &want, |data| adjacent_difference_in_place(on, data, u32::wrapping_sub));
        Ok(())
    })
}

fn visits(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mut want) = (case.keys(), [0u32; 16]);
        x.iter().for_each(|&x| want[x as usize % 16] += 1);
        turns(on, &[0; 16], &want, |counts| {
            let bins = counts.atomic_view();
            for_each(on, &up(on, &x), move |x| _ = bins.fetch_add(x as usize % 16, 1))
        });
        Ok(())
    })
}
