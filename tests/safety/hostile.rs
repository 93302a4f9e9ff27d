//! One closure that lies in several ways, or panics at its k-th call, given to each kind of algorithm that takes one.
//!
//! Every call ends, the closure sees only real items, only real items are written, and the guards stay as they were.

use crate::support::{Kind, for_any_with_seed, kind, under_every_policy, unless_small};
use proptest::prelude::*;
use scramjet::prelude::*;
use scramjet::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};

under_every_policy!(lies, panics);

/// Items are the numbers below the length, so this is none, and neither is the simulator's fresh memory.
const GUARD: u32 = u32::MAX;
const GUARDS: usize = 64;

/// The cells that the closure counts in.
const CALLS: usize = 0;
const UNREAL: usize = 1;

#[derive(Clone, Copy, Debug)]
enum Lie {
    None,
    Always,
    OrEqual,
    Cyclic,
    Hashed,
    Changing,
}

#[derive(Clone, Copy, Debug)]
struct Case {
    len: u32,
    lie: Lie,
    /// How many calls are honest before the lies begin.
    honest: u32,
    /// The call that panics.
    fatal: Option<u32>,
}

fn scramble(x: u32) -> u32 {
    let x = (x ^ (x >> 15)).wrapping_mul(0x9E37_79B1);
    x ^ (x >> 13)
}

/// The line of the assertion in `liar`.
const FATAL_LINE: u32 = line!() + 8;

fn liar(case: Case, cells: AtomicView<u32, Dynamic>) -> impl Fn(u32, u32) -> bool + Plain {
    move |a, b| {
        let call = cells.fetch_add(CALLS, 1);
        if a.max(b) >= case.len {
            cells.fetch_add(UNREAL, 1);
        }
        assert!(case.fatal != Some(call), "the fatal call");
        match if call < case.honest { Lie::None } else { case.lie } {
            Lie::None => a < b,
            Lie::Always => true,
            Lie::OrEqual => a / 8 >= b / 8,
            Lie::Cyclic => (a % 3 + 1) % 3 == b % 3,
            Lie::Hashed => scramble(a ^ scramble(b)) % 2 == 1,
            Lie::Changing => scramble(call) % 2 == 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Algorithm {
    Sort,
    SortOnKey,
    SegmentedSort,
    Partition,
    Merge,
    Intersection,
    SymmetricDifference,
    Unique,
    ReduceByKey,
    ScanByKey,
    LowerBounds,
    Extremes,
    SortedUntil,
    ThreeWays,
    LongRuns,
    SegmentedScan,
    SegmentedBounds,
    Histogram,
    Gather,
    Argsort,
    TopK,
}

impl Algorithm {
    const IN_PLACE: &[Self] = &[Self::Sort, Self::SortOnKey, Self::SegmentedSort, Self::Partition];
    const OTHERS: &[Self] = &[
        Self::Merge,
        Self::Intersection,
        Self::SymmetricDifference,
        Self::Unique,
        Self::ReduceByKey,
        Self::ScanByKey,
        Self::LowerBounds,
        Self::Extremes,
        Self::SortedUntil,
        Self::ThreeWays,
        Self::LongRuns,
        Self::SegmentedScan,
        Self::SegmentedBounds,
        Self::Histogram,
        Self::Gather,
        Self::Argsort,
        Self::TopK,
    ];

    fn checks_order(self) -> bool {
        Self::IN_PLACE.contains(&self) || matches!(self, Self::Argsort | Self::TopK)
    }

    /// Reads `input` and writes `out`, or changes `out` in place. Gives the number of slots that it says hold items.
    fn run(
        self,
        on: &Auto,
        input: View<u32, Dynamic>,
        out: ViewMut<u32, Dynamic>,
        lie: impl Fn(u32, u32) -> bool + Plain,
    ) -> Result<usize> {
        let len = input.len();
        let (left, right, all) = (input.slice(..len / 3), input.slice(len / 3..), |()| len);
        let (flag, either) = (move |x| lie(x, x / 2), move |a, b| if lie(a, b) { a } else { b });
        let item_before = |position: usize| position.saturating_sub(1) as u32;
        let offsets = &Vector::from_slice(on, &[0, len / 9, len])?;
        match self {
            Self::Sort => sort_by(on, out, lie).map(all),
            Self::SortOnKey => sort_on(on, out, move |x| (flag(x), x as u8)).map(all),
            Self::SegmentedSort => segmented_sort_by(on, out, offsets, lie).map(all),
            Self::Partition => partition(on, out, flag).map(|_| len),
            Self::Merge => merge_by(on, left, right, out, lie).map(all),
            Self::Intersection => set_intersection_by(on, left, right, out, lie),
            Self::SymmetricDifference => set_symmetric_difference_by(on, left, right, out, lie),
            Self::Unique => unique_copy_by(on, input, out, lie),
            Self::ReduceByKey => reduce_by_key_by(on, input, input, discard(), out, lie, either),
            Self::ScanByKey => inclusive_scan_by_key_by(on, input, input, out, lie, either).map(all),
            Self::LowerBounds => lower_bound_each_by(on, input, input, out.map_write(item_before), lie).map(all),
            Self::ThreeWays => three_way_partition_copy(on, input, discard(), out, discard(), flag, flag).map(|n| n.1),
            Self::LongRuns => non_trivial_runs_by(on, input, discard(), out.map_write(item_before), lie),
            Self::SegmentedScan => segmented_inclusive_scan(on, input, offsets, out, either).map(all),
            Self::SegmentedBounds => {
                segmented_lower_bound_by(on, input, offsets, input, offsets, out.map_write(item_before), lie).map(all)
            }
            Self::Histogram => {
                bincount(on, input.map(move |x| u8::from(flag(x))), out.map_write(item_before), 2).map(|()| 2)
            }
            Self::Gather => gather(on, input.map(move |x| either(x, x / 2)), input, out).map(all),
            Self::Argsort => copy(on, &argsort_by(on, input, lie)?, out.map_write(item_before)).map(all),
            Self::TopK => top_k_on(on, input, out, 2, move |x| (flag(x), x as u8)).map(|()| 2),
            Self::Extremes => min_element_by(on, input, lie).map(|least| {
                assert!(least.is_some_and(|(i, item)| i < len && item == shuffled(len as u32, i as u32)));
                0
            }),
            Self::SortedUntil => is_sorted_until_by(on, input, lie).map(|end| {
                assert!((1..=len).contains(&end));
                0
            }),
        }
    }
}

/// Item `i` of a permutation: the factor is a prime above every length.
fn shuffled(len: u32, i: u32) -> u32 {
    (u64::from(i) * 1_000_003 % u64::from(len)) as u32
}

/// Runs and checks one call. Gives how often the closure ran.
fn attempt(on: &Auto, algorithm: Algorithm, case: Case) -> Result<u32> {
    let (len, in_place) = (case.len as usize, Algorithm::IN_PLACE.contains(&algorithm));
    let items = Vec::from_iter((0..case.len).map(|i| shuffled(case.len, i)));
    let guarded = |items: &[u32]| Vector::from_slice(on, &[&[GUARD; GUARDS], items, &[GUARD; GUARDS]].concat());
    let (input, mut out) = (guarded(&items)?, guarded(&if in_place { items } else { vec![GUARD; len] })?);
    let (mut cells, inside) = (Vector::from_slice(on, &[0; 2])?, GUARDS..GUARDS + len);

    let lie = liar(case, cells.atomic_view());
    let call = || algorithm.run(on, input.slice(inside.clone()), out.slice_mut(inside.clone()), lie);
    let outcome = catch_unwind(AssertUnwindSafe(call));

    let (cells, mut out, what) = (to_vec(on, &cells)?, to_vec(on, &out)?, format!("{algorithm:?}, {case:?}"));
    let mut slots = Vec::from_iter(out.drain(inside));
    assert!(out.iter().all(|&guard| guard == GUARD), "a guard was written: {what}");
    assert_eq!(cells[UNREAL], 0, "the closure saw something that is no item: {what}");
    let panicked = case.fatal.is_some_and(|fatal| cells[CALLS] > fatal);
    let filled = match outcome {
        Ok(Ok(filled)) if !panicked => filled,
        Ok(Err(Error::LawlessOrder { .. } | Error::UnsteadyKey { .. })) if algorithm.checks_order() && !panicked => {
            usize::from(in_place) * len
        }
        // Where the pairs of a set operation make no sense, tiles can overlap.
        Ok(Err(Error::OutputTooShort { .. })) if algorithm == Algorithm::SymmetricDifference && !panicked => len,
        Ok(Err(Error::Panicked { file, line, .. })) if panicked && (&*file, line) == (file!(), FATAL_LINE) => 0,
        Err(payload) if payload.downcast_ref() == Some(&"the fatal call") => 0,
        other => panic!("{other:?}: {what}"),
    };
    let is_sound = |(i, &slot)| slot < case.len || (i >= filled && !in_place && slot == GUARD);
    assert!(slots.iter().enumerate().all(is_sound), "a slot holds no item: {what}");
    if in_place && (!panicked || kind(on) == Kind::Host) {
        slots.sort_unstable();
        assert!(slots.into_iter().eq(0..case.len), "an item was lost: {what}");
    }
    Ok(cells[CALLS])
}

/// Runs `test` on each algorithm, with seeded lengths of one tile and of several, and a number from 0 to 1.
fn for_each_algorithm(on: &Auto, test: impl Fn(Algorithm, u32, Lie, f64) -> Result<()>) {
    let (cases, long) = match kind(on) {
        Kind::Sim => (2, 9000..14_000),
        Kind::Gpu => unless_small((6, 9000..400_000), (1, 9000..14_000)),
        Kind::Host => (2, 33_000..40_000),
    };
    let lies = prop::sample::select(&[Lie::Always, Lie::OrEqual, Lie::Cyclic, Lie::Hashed, Lie::Changing][..]);
    for (seed, &algorithm) in (0..).zip(Algorithm::IN_PLACE.iter().chain(Algorithm::OTHERS)) {
        for lengths in [2..600u32, long.clone()] {
            let seed = 2 * seed + u64::from(lengths == long);
            let inputs = (lengths, lies.clone(), 0.0..1.0);
            for_any_with_seed(seed, cases, inputs, |(len, lie, part)| test(algorithm, len, lie, part));
        }
    }
}

fn lies(on: &Auto) -> Result<()> {
    for_each_algorithm(on, |algorithm, len, lie, part| {
        let honest = ((part - 0.5).max(0.0) * f64::from(len)) as u32;
        attempt(on, algorithm, Case { len, lie, honest, fatal: None }).map(drop)
    });
    Ok(())
}

fn panics(on: &Auto) -> Result<()> {
    for_each_algorithm(on, |algorithm, len, _, part| {
        let case = Case { len, lie: Lie::None, honest: 0, fatal: None };
        let fatal = (part * f64::from(attempt(on, algorithm, case)?)) as u32;
        attempt(on, algorithm, Case { fatal: Some(fatal), ..case }).map(drop)
    });
    Ok(())
}
