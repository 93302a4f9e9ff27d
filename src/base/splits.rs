//! Where to cut several sorted runs, so that so many items of their stable merge come before the cuts.
//!
//! Each run has a *window* in which its cut must lie. A round looks at a few evenly spaced samples of each window, and
//! so learns enough to make the windows many times shorter. Only the samples have to be at hand, so the runs may lie on
//! other machines. Items that tie are in the order of their runs, and then of their positions.

use scramjet_kernels::order::{Digits, Key};
use std::cmp::Ordering;
use std::ops::Range;

/// The positions of `most` samples of a window, or of all its items if those are fewer.
pub fn samples(window: Range<usize>, most: usize) -> impl Iterator<Item = usize> {
    let (len, count) = (window.len() as u128, window.len().min(most) as u128);
    (0..count).map(move |k| window.start + ((2 * k + 1) * len / (2 * count)) as usize)
}

/// One round. The cuts are to add up to `before`, and are found once all windows are empty.
///
/// `key` is asked for the key at each of the `most` [`samples`] of each run, in order. `most` is at least 8. If the
/// runs are not sorted, the rounds still end, in cuts that have the right sum.
pub fn narrow<K: Key>(
    windows: &mut [Range<usize>],
    before: usize,
    most: usize,
    mut key: impl FnMut(usize, usize) -> K,
) {
    // Each sample, with its run, its position and that of the run's next sample.
    let mut merged = Vec::new();
    for (run, window) in windows.iter().enumerate() {
        let nexts = samples(window.clone(), most).skip(1).chain([window.end]);
        let mut greatest = None;
        for (at, next) in samples(window.clone(), most).zip(nexts) {
            let own = key(run, at);
            let rising = greatest.filter(|&earlier| K::precedes(own, earlier)).unwrap_or(own);
            merged.push((*greatest.insert(rising), run, at, next));
        }
    }
    merged.sort_by(|a, b| compare(a.0, b.0));

    // The fewest and the most items that can precede the current sample, and each run's share of the fewest.
    let first_sample = |window: &Range<usize>| samples(window.clone(), most).next().unwrap_or(window.end);
    let mut passed = Vec::from_iter(windows.iter().map(|window| window.start));
    let (mut fewest, mut at_most): (usize, usize) = (passed.iter().sum(), windows.iter().map(first_sample).sum());
    for (_, run, at, next) in merged {
        fewest += at - passed[run];
        if at_most < before {
            windows[run].start = at + 1;
        } else if fewest >= before {
            windows[run].end = windows[run].end.min(at);
        }
        (fewest, at_most, passed[run]) = (fewest + 1, at_most + next - at, at + 1);
    }
}

/// The default order of two keys.
pub fn compare<K: Digits>(a: K, b: K) -> Ordering {
    K::precedes(b, a).cmp(&K::precedes(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cuts(runs: &[Vec<u8>], before: usize) -> Vec<usize> {
        let mut windows = Vec::from_iter(runs.iter().map(|run| 0..run.len()));
        for _ in 0..20 {
            narrow(&mut windows, before, 8, |run, at| runs[run][at]);
        }
        assert!(windows.iter().all(|window| window.start == window.end), "{windows:?}");
        windows.iter().map(|window| window.start).collect()
    }

    #[test]
    fn cuts_are_those_of_a_stable_merge_and_add_up_for_any_input() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (count, distinct) = (random.usize(1..9), random.choice([1, 3, 255]).unwrap());
            let mut runs = vec![Vec::new(); count];
            for run in &mut runs {
                let longest = random.choice([1, 10, 2000]).unwrap();
                run.resize_with(random.usize(..longest), || random.u8(..distinct));
            }
            let before = random.usize(..=runs.iter().map(Vec::len).sum::<usize>());
            assert_eq!(cuts(&runs, before).iter().sum::<usize>(), before);

            runs.iter_mut().for_each(|run| run.sort());
            let mut merged = Vec::from_iter((0..count).flat_map(|run| runs[run].iter().map(move |&key| (key, run))));
            merged.sort();
            let expected = (0..count).map(|run| merged[..before].iter().filter(|item| item.1 == run).count());
            assert_eq!(cuts(&runs, before), Vec::from_iter(expected));
        }
    }
}
