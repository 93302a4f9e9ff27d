//! Algorithms that move items to other indices.

use crate::case::for_all;
use crate::harness::*;
use crate::items::*;
use scramjet::prelude::*;

under_every_policy!(gathers, scatters, one_writer_wins_whole, reverses, rotates, shifts);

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

fn reverses(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let x = case.words();
        turns(on, &x, &reversed(&x), |data| reverse(on, data));
        writes(on, &reversed(&x), |out| reverse_copy(on, &up(on, &x), out));
        Ok(())
    })
}

fn rotates(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, mid) = (case.words(), case.up_to(case.len));
        let mut want = x.clone();
        want.rotate_left(mid);
        turns(on, &x, &want, |data| rotate(on, data, mid));
        writes(on, &want, |out| rotate_copy(on, &up(on, &x), out, mid));
        Ok(())
    })
}

fn shifts(on: &Auto) -> Outcome {
    for_all(on, |case| {
        let (x, len) = (case.words(), case.len);
        for n in [case.up_to(1), case.up_to(len + 1)] {
            let (mut left, mut right, moved) = (x.clone(), x.clone(), len.saturating_sub(n));
            left.copy_within(len - moved.., 0);
            right.copy_within(..moved, len - moved);
            turns(on, &x, &left, |data| shift_left(on, data, n));
            turns(on, &x, &right, |data| shift_right(on, data, n));
        }
        Ok(())
    })
}
