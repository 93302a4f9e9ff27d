//! Gathers and scatters.

use crate::support::*;
use scramjet::__private::{Tuned, tuning};
use scramjet::prelude::*;

tuning!(pub FewWindows { threads: 32, bytes_per_thread: 64, windows_per_round: 3 });

under_every_policy!(gathers, gathers_window_by_window, gathers_from_a_large_table, scatters, one_writer_wins_whole);

fn gathers(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (table, flags, before) = (ids(500, 77), case.flags(), case.words());
        let indices = case.items(|rng| rng.i16(0..77));
        let picked = mapped(&indices, |i| table[i as usize]);
        writes(on, &picked, |out| gather(on, &up(on, &indices), &up(on, &table), out));

        let some = mapped(&paired(&indices, &flags), |(i, flag)| if flag { i } else { -1 });
        let want: Vec<u32> = (0..case.len).map(|i| if flags[i] { picked[i] } else { before[i] }).collect();
        turns(on, &before, &want, |out| gather_where(on, &up(on, &some), &up(on, &flags), &up(on, &table), out));
        Ok(())
    })
}

/// A policy, and the length of a table that it passes over window by window, for half as many indices or more.
pub fn windowed(on: &Auto) -> (Tuned<Auto, FewWindows>, usize) {
    (Tuned(on.clone(), FewWindows), if kind(on) == Kind::Gpu { 300_001 } else { 9001 })
}

fn gathers_window_by_window(on: &Auto) -> Outcome {
    let (tuned, table_len) = windowed(on);
    let (words, pairs) = (ids(500, table_len), mapped(&ids(9, table_len), |id| (id, !id)));
    let (narrow, wide) = (up(on, &words), up(on, &pairs));
    for (seed, spread) in [1, 1000, table_len as u32].into_iter().enumerate() {
        let mut case = Case::new(table_len / 2 + 77 * seed, spread, seed as u64);
        let indices = mapped(&case.keys(), |key| table_len as u32 - 1 - key);
        let (short, long) = (up(on, &indices), up(on, &mapped(&indices, i64::from)));
        writes(on, &mapped(&indices, |i| words[i as usize]), |out| gather(&tuned, &long, &narrow, out));
        let want = mapped(&indices[seed..], |i| pairs[i as usize]);
        writes(on, &want, |out| gather(&tuned, short.slice(seed..), &wide, out));
    }
    Ok(())
}

fn gathers_from_a_large_table(on: &Auto) -> Outcome {
    let len = if kind(on) == Kind::Gpu { unless_small(20_000_003, 1000) } else { 140_003 };
    let (table, indices) = (ids(500, len), mapped(&Case::new(len, len as u32, 1).keys(), |key| key as i32));
    writes(on, &mapped(&indices, |i| table[i as usize]), |out| gather(on, &up(on, &indices), &up(on, &table), out));
    Ok(())
}

fn scatters(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mut indices, flags, before) = (case.words(), case.permutation(), case.flags(), case.words());
        let (mut all, mut some) = (before.clone(), before.clone());
        indices.iter().zip(&x).for_each(|(&to, &x)| all[to as usize] = x);
        turns(on, &before, &all, |out| scatter(on, &up(on, &x), &up(on, &indices), out));

        for i in 0..case.len {
            if flags[i] { some[indices[i] as usize] = x[i] } else { indices[i] = u32::MAX }
        }
        turns(on, &before, &some, |out| scatter_where(on, &up(on, &x), &up(on, &indices), &up(on, &flags), out));
        Ok(())
    })
}

fn one_writer_wins_whole(on: &Auto) -> Outcome {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Shape {
        Pair(u64, u64),
        Bytes([u8; 20]),
    }
    assert_eq!(size_of::<Shape>(), 24);
    let shapes =
        Vec::from_iter((0..10_000).map(|i| if i % 2 == 0 { Shape::Pair(i, !i) } else { Shape::Bytes([i as u8; 20]) }));
    let mut out = up(on, &[Shape::Pair(1, 1); 2]);
    scatter(on, &up(on, &shapes), constant(0), &mut out)?;
    let out = out.to_vec()?;
    assert!(shapes.contains(&out[0]) && out[1] == Shape::Pair(1, 1), "{out:?}");
    Ok(())
}
