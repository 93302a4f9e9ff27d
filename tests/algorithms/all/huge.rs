//! Lengths past 32 bits, whose inputs are lazy, and sorts of millions. Only a GPU gets through them quickly.

use crate::support::*;
use scramjet::prelude::*;
use scramjet::range::{Chain, Discard, Take};

under_every_policy!(only [cuda]: reduces, finds, scans, selections, merges, sorts_of_narrow_keys);

/// 2^30, or less for tools that slow kernels down.
fn giga() -> usize {
    unless_small(1 << 30, 1 << 14)
}

fn reduces(on: &Auto) -> Outcome {
    let top = 4 * giga() as u64;
    assert_eq!(reduce(on, 0..=top, 0, op::plus)?, top / 2 * (top + 1));
    assert_eq!(max_element(on, 0..top + 3)?, Some((top as usize + 2, top + 2)));
    Ok(())
}

fn finds(on: &Auto) -> Outcome {
    let top = 4 * giga() as u64;
    assert_eq!((find(on, 0..top + 3, top + 1)?, find(on, 0..top + 3, top + 3)?), (Some(top as usize + 1), None));
    Ok(())
}

/// What `call` writes to the three slots from `first` on of an output with no end.
fn window(on: &Auto, first: usize, call: impl FnOnce(Window) -> Outcome) -> scramjet::Result<Vec<usize>> {
    let mut slots = up(on, &[0; 3]);
    call(discard().take(first).chain(slots.view_mut()).chain(discard()))?;
    slots.to_vec()
}

type Window<'a> = Chain<Chain<Take<Discard<usize>>, ViewMut<'a, usize, Dynamic>>, Discard<usize>>;

fn scans(on: &Auto) -> Outcome {
    let top = 4 * giga();
    assert_eq!(window(on, top, |out| copy(on, 0..top + 3, out))?, [top, top + 1, top + 2]);
    let ones = constant(1).take(top + 3);
    assert_eq!(window(on, top, |out| exclusive_scan(on, ones, out, 0, op::plus))?, [top, top + 1, top + 2]);
    Ok(())
}

fn selections(on: &Auto) -> Outcome {
    let (giga, top) = (giga(), 4 * giga());
    let multiples = [0, giga, 2 * giga, 3 * giga, top];
    selects(on, &multiples, |out| copy_if(on, 0..top + 3, out, move |i| i & (giga - 1) == 0));
    let all_but_one = |out: Window| copy_if(on, 0..top + 4, out, |i| i != 7).map(|n| assert_eq!(n, top + 3));
    assert_eq!(window(on, top, all_but_one)?, [top + 1, top + 2, top + 3]);
    Ok(())
}

fn merges(on: &Auto) -> Outcome {
    let top = 4 * giga();
    let (twos, ones) = (constant(2).take(giga()), constant(1).take(top + 1));
    assert_eq!(window(on, top, |out| merge(on, twos, ones, out))?, [1, 2, 2]);
    assert_eq!(window(on, top, |out| set_union(on, 5..top + 3, 0..giga(), out).map(drop))?, [top, top + 1, top + 2]);
    Ok(())
}

/// Keys of one to four digits. One more digit may vary in a single key, which a sample misses.
fn sorts_of_narrow_keys(on: &Auto) -> Outcome {
    let len = giga() / 64 + 77;
    for (bits, outlier) in [(8, 0), (16, 0), (20, 0), (32, 0), (8, 1 << 31), (16, 1 << 31), (20, 1 << 31)] {
        let key = move |i: u32| i.wrapping_mul(2_654_435_761) >> (32 - bits) | if i == 1 { outlier } else { 0 };
        let indices = counting(0u32).take(len);
        let (mut alone, mut keys, mut values) =
            (collect(on, indices.map(key))?, collect(on, indices.map(key))?, collect(on, indices)?);
        sort(on, &mut alone)?;
        sort_by_key(on, &mut keys, &mut values)?;
        assert_eq!((mismatch(on, &alone, &keys)?, mismatch(on, &keys, values.view().map(key))?), (None, None));
        assert_eq!(adjacent_find_by(on, zip((&keys, &values)), |a, b| a >= b)?, None);
    }
    Ok(())
}
