//! Constants, sequences and tables.

use crate::support::*;
use scramjet::prelude::*;
use scramjet_kernels::thread::intrinsics::thread;

under_every_policy!(fills, tabulates_lookups);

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

/// The closure's loop has another length in each lane.
fn tabulates_lookups(on: &Auto) -> Outcome {
    let xor_of_last = |words: &[u32], i: usize| words[i - i % 7..=i].iter().fold(0, |all, word| all ^ word);
    for_all_and_long(on, |case| {
        let words = case.words();
        let (want, words) = (Vec::from_iter((0..case.len).map(|i| xor_of_last(&words, i))), up(on, &words));
        let words = words.view();
        writes(on, &want, |out| tabulate(on, out, move |i| xor_of_last(&words[..], i)));
        Ok(())
    })
}

#[test]
fn adjacent_lanes_look_up_adjacent_items() -> Outcome {
    // Short inputs have no tiles.
    const LEN: usize = 300_000;
    let on = &Sim::new();
    let (indices, mut strays) = (collect(on, 0..LEN as u32)?, Vector::filled(on, LEN, 1)?);
    let indices = indices.view();
    tabulate(on, &mut strays, move |i| (indices[i] ^ thread()) % 32)?;
    same(&strays.to_vec()?, &vec![0; LEN]);
    Ok(())
}
