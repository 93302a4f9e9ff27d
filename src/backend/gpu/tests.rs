//! The kernels with tiles so small that a few thousand items cross many tiles, and several groups of the look-back.

use crate::backend::gpu::scratch_bytes;
use crate::backend::{Primitive, Tuned};
use crate::policy::Backend;
use crate::primitive::*;
use crate::{Error, Seq, Sim};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scramjet_kernels::aggregate::InOrder;
use scramjet_kernels::kernel::group::Grouping;
use scramjet_kernels::kernel::reduce_by_key::Runs;
use scramjet_kernels::kernel::{Keep, SetRule, Sides};
use scramjet_kernels::order::{ByFirst, ByFunction, Ordered, Whole, hash};
use scramjet_kernels::range::{Discard, Flagged, Map, MapWrite, Memory, Zip};
use scramjet_kernels::{Plain, tuning};
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

type Pair = (u16, u16);

tuning!(Small { threads: 64, bytes_per_thread: 12, prefetch_kib: 1, run_bytes: 16 });
tuning!(SmallForRadix { threads: 256, bytes_per_thread: 12, prefetch_kib: 1, look_back_tiles: 2, shortcut_tiles: 1 });
tuning!(SmallTable { threads: 64, bytes_per_thread: 24, table_bytes: 592 });
tuning!(ManyRounds { threads: 64, bytes_per_thread: 128 });

fn small(seed: u64) -> Tuned<Sim, Small> {
    Tuned(Sim::with_seed(seed), Small)
}

/// Radix sort needs a thread for each digit.
fn small_for_radix(seed: u64) -> Tuned<Sim, SmallForRadix> {
    Tuned(Sim::with_seed(seed), SmallForRadix)
}

/// The simulator can reach any host memory.
fn memory<T: Plain>(items: &mut [T]) -> Memory<T> {
    Memory::new(items.as_mut_ptr())
}

fn run<J: Primitive>(on: &impl Backend, job: J) -> crate::Result<J::Output> {
    // SAFETY: every job here is over whole vectors that outlive it.
    unsafe { on.run(job) }
}

/// x -> mx + c, one map after another: it does not commute.
fn compose(a: Pair, b: Pair) -> Pair {
    (a.0.wrapping_mul(b.0 | 1), a.1.wrapping_mul(b.0 | 1).wrapping_add(b.1))
}

fn odd(items: Vec<Pair>) -> Vec<Pair> {
    items.into_iter().map(|(m, c)| (m | 1, c)).collect()
}

fn by_first(a: Pair, b: Pair) -> bool {
    a.0 < b.0
}

fn pairs(most: usize) -> impl Strategy<Value = Vec<Pair>> {
    (prop_oneof![0..70usize, 0..700usize, 0..most], prop_oneof![Just(3), Just(300), Just(u16::MAX)])
        .prop_flat_map(|(len, keys)| vec((0..keys, any::<u16>()), len))
}

fn sorted(most: usize) -> impl Strategy<Value = Vec<Pair>> {
    pairs(most).prop_map(|mut items| {
        items.sort_by_key(|item| item.0);
        items
    })
}

fn sides<F>(left: &mut [Pair], right: &mut [Pair], less: F) -> Sides<Memory<Pair>, Memory<Pair>, F> {
    Sides { left_len: left.len(), left: memory(left), right_len: right.len(), right: memory(right), less }
}

fn scan<const EXCLUSIVE: bool>(on: &impl Backend, mut items: Vec<Pair>, init: Option<Pair>) -> Vec<Pair> {
    let data = memory(&mut items);
    let (input, output) = (Map(data, |x| (x, ())), MapWrite::new(data, |(x, ())| x));
    run(on, Scan::<_, _, _, _, EXCLUSIVE> { len: items.len(), input, output, init, op: compose }).unwrap();
    items
}

fn set(on: &impl Backend, left: &mut [Pair], right: &mut [Pair], rule: impl SetRule) -> Vec<Pair> {
    let mut out = vec![(0, 0); left.len() + right.len()];
    let (sides, room) = (sides(left, right, by_first), out.len());
    let count = run(on, SetOperation { sides, output: memory(&mut out), room, rule }).unwrap();
    out.truncate(count);
    out
}

fn sorts_whole<T: Ordered + Ord>(seed: u64, mut items: Vec<T>) {
    let mut want = items.clone();
    want.sort();
    run(&Sim::with_seed(seed), RadixSort { len: items.len(), data: memory(&mut items), key: Whole }).unwrap();
    assert!(items == want);
}

#[test]
fn portions_of_a_radix_sort_take_turns_with_the_states() {
    let mut keys: Vec<u16> = (0..90_000u32).map(|i| (i.wrapping_mul(2_654_435_761) >> 16) as u16).collect();
    let (mut values, mut want) = (keys.clone(), keys.clone());
    let data = Zip((memory(&mut keys), memory(&mut values)));
    run(&small_for_radix(1), RadixSort { len: want.len(), data, key: ByFirst }).unwrap();
    want.sort();
    assert!(keys == want && values == want);
}

/// Keys that take the shortcut with an odd or an even number of passes, that are refused it, and that make it fail.
#[test]
fn long_keys_are_stable_whatever_becomes_of_the_shortcut() {
    let random = |i: u64| u64::from(hash(i, 1)) << 32 | u64::from(hash(i, 2));
    let kinds: [&dyn Fn(u64) -> u64; 7] = [
        &random,
        &|i| random(i) >> 12,
        &|i| random(i) & 0x0f1f_ffff_ffff_0000 | (i % 3),
        &|i| random(i % 40),
        &|i| if i % 90 == 0 { 77 << 56 | random(i) >> 40 } else { random(i) },
        &|i| if i % 90 == 0 { 77 << 56 | i } else { random(i) },
        &|i| {
            if i % 100 == 0 {
                u64::MAX - random(i) % 20
            } else if i % 100 == 1 {
                random(i) % 20
            } else {
                random(i)
            }
        },
    ];
    for (seed, kind) in (0..).zip(kinds) {
        let mut keys = Vec::from_iter((0..6400).map(kind));
        let (mut values, want) = (Vec::from_iter(0..6400u32), keys.iter().copied().zip(0..).sorted());
        let mut wide = Vec::from_iter(keys.iter().map(|&key| (key as i32, key)).take(if seed == 0 { 6400 } else { 0 }));
        let data = Zip((memory(&mut keys), memory(&mut values)));
        run(&small_for_radix(seed), RadixSort { len: values.len(), data, key: ByFirst }).unwrap();
        assert!(keys.into_iter().zip(values).eq(want), "{seed}");
        let want = wide.iter().copied().sorted();
        run(&small_for_radix(seed), RadixSort { len: wide.len(), data: memory(&mut wide), key: Whole }).unwrap();
        assert!(wide.into_iter().eq(want));
    }
}

/// Keys of one to four digits, with and without one more digit that the sample misses.
#[test]
fn radix_sort_ends_in_the_data_with_or_without_a_head_start() {
    for (seed, (bits, outlier)) in (0..).zip([8, 16, 24, 32].into_iter().cartesian_product([0, u32::MAX << 24])) {
        let mut keys = Vec::from_iter((0..17_001u32).map(|i| hash(i, 0) >> (32 - bits)));
        keys[1] |= outlier;
        let (mut values, want) = (Vec::from_iter(0..17_001u32), keys.iter().copied().zip(0..).sorted());
        let data = Zip((memory(&mut keys), memory(&mut values)));
        run(&small_for_radix(seed), RadixSort { len: values.len(), data, key: ByFirst }).unwrap();
        assert!(keys.into_iter().zip(values).eq(want), "{bits} bits and {outlier}");
    }
}

/// Tables of 16 keys, so that some thousand keys need the buckets, and 20,000 are too many for them.
#[test]
fn buckets_keep_the_order_of_each_key() {
    let folds = |keys: &[u32], maps: &[Pair]| {
        keys.iter().copied().zip(maps.iter().copied()).into_grouping_map().reduce(|a, _, b| compose(a, b))
    };
    for (len, groups, common, fits) in [(16_384, 1200, 0, true), (30_001, 700, 5, true), (21_000, 20_000, 0, false)] {
        // `common` of every 8 pairs have one key, whose bucket is cut into parts.
        let key = |i: u32| if i % 8 < common { u32::MAX } else { (i.wrapping_mul(2_654_435_761) % groups) << 12 };
        let (mut keys, mut maps): (Vec<_>, Vec<_>) = (0..len).map(|i| (key(i), (i as u16 | 1, (i / 7) as u16))).unzip();
        let (want, len) = (folds(&keys, &maps), keys.len());
        let (copy, mut found) = (Zip((memory(&mut keys), memory(&mut maps))), (vec![0; len], vec![(0, 0); len]));
        let (found_keys, values) = (memory(&mut found.0), memory(&mut found.1));
        let group = Group { len, input: copy, aggregate: InOrder(compose), keys: found_keys, values, room: len };
        let on = Tuned(Sim::with_seed(groups.into()), SmallTable);
        let outcome = run(&on, CopyAndGroup { group, copy }).unwrap();
        let count = if let Grouping::Groups(count) = outcome { count } else { usize::MAX };
        assert!(folds(&keys, &maps) == want);
        assert_eq!(count <= len, fits);
        assert!(!fits || (count < 2 * want.len() && folds(&found.0[..count], &found.1[..count]) == want));
    }
}

#[test]
fn runs_of_large_values_take_a_hundredth_for_scratch() {
    fn check<const WORDS: usize>() {
        let (mut keys, mut values): (Vec<_>, Vec<_>) = (0..1000).map(|i| ((i / 300) as u8, [1u32; WORDS])).unzip();
        let (mut sums, op) = (vec![[0; WORDS]; 4], |a: [u32; WORDS], b: [u32; WORDS]| [a[0] + b[WORDS - 1]; WORDS]);
        let runs = Runs { len: 1000, keys: memory(&mut keys), values: memory(&mut values), eq: |a, b| a == b, op };
        let job = ReduceByKey { runs, out_keys: Discard(PhantomData), out_values: memory(&mut sums), room: 4 };
        assert_eq!(run(&Sim::with_seed(1), job).unwrap(), 4);
        assert_eq!(sums, [300, 300, 300, 100].map(|sum| [sum; WORDS]));
        let len = 1 << 30;
        assert!(scratch_bytes(ReduceByKey { runs: Runs { len, ..runs }, ..job }) <= len * (1 + 4 * WORDS) / 100);
    }
    check::<23>();
    check::<25>();
    check::<64>();
}

fn same_items(mut a: Vec<Pair>, mut b: Vec<Pair>) -> bool {
    a.sort();
    b.sort();
    a == b
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn reduce_keeps_order(items in pairs(30_000), seed: u64) {
        let mut items = odd(items);
        let job = Reduce { len: items.len(), input: memory(&mut items), init: Some((3, 5)), op: compose };
        assert_eq!(run(&small(seed), job)?, items.into_iter().fold((3, 5), compose));
    }

    #[test]
    fn reduce_keeps_order_across_rounds(items in pairs(30_000), seed: u64) {
        let mut items = odd(items);
        let job = Reduce { len: items.len(), input: memory(&mut items), init: Some((3, 5)), op: compose };
        assert_eq!(run(&Tuned(Sim::with_seed(seed), ManyRounds), job)?, items.into_iter().fold((3, 5), compose));
    }

    #[test]
    fn find_gives_the_first(mut items in pairs(30_000), limit in 0..40u16, seed: u64) {
        let job = Find { len: items.len(), input: Map(memory(&mut items), move |x: Pair| x.1 < limit) };
        assert_eq!(run(&small(seed), job)?, items.iter().position(|x| x.1 < limit).unwrap_or(items.len()));
    }

    #[test]
    fn scans_keep_order(items in pairs(20_000), init: Option<Pair>, seed: u64) {
        let (items, init) = (odd(items), init.map(|(m, c)| (m | 1, c)));
        assert!(scan::<false>(&small(seed), items.clone(), init) == scan::<false>(&Seq, items.clone(), init));
        assert!(scan::<true>(&small(seed), items.clone(), Some((3, 5))) == scan::<true>(&Seq, items, Some((3, 5))));
    }

    #[test]
    fn select_works_in_place(mut items in pairs(20_000), limit: u16, seed: u64) {
        let want: Vec<Pair> = items.iter().copied().filter(|x| x.0 <= limit).collect();
        let (len, output) = (items.len(), memory(&mut items));
        let input = Map(output, move |x: Pair| Flagged::new(x.0 <= limit, x));
        let count = run(&small(seed), Select { len, input, output, room: len, in_place: true })?;
        assert!(items[..count] == want);
    }

    #[test]
    fn partition_fills_both_sides(mut items in pairs(20_000), limit: u16, seed: u64) {
        let want: (Vec<Pair>, Vec<Pair>) = items.iter().partition(|x| x.1 < limit);
        let (mut yes, mut no) = (vec![(0, 0); want.0.len()], vec![(0, 0); want.1.len()]);
        let (len, input) = (items.len(), Map(memory(&mut items), move |x: Pair| (x.1 < limit, x)));
        let (yes_room, no_room) = (yes.len(), no.len());
        let job = Partition { len, input, yes: memory(&mut yes), yes_room, no: memory(&mut no), no_room };
        assert_eq!(run(&small(seed), job)?, yes_room);
        assert!((yes, no) == want);
    }

    #[test]
    fn merge_is_stable(mut left in sorted(5_000), mut right in sorted(5_000), seed: u64) {
        let mut want = [&left[..], &right[..]].concat();
        let mut out = vec![(0, 0); want.len()];
        want.sort_by_key(|item| item.0);
        run(&small(seed), Merge { sides: sides(&mut left, &mut right, by_first), output: memory(&mut out) })?;
        assert!(out == want);
    }

    #[test]
    fn merge_writes_items_far_larger_than_it_reads(mut left in sorted(1_000), mut right in sorted(1_000), seed: u64) {
        let mut want = [&left[..], &right[..]].concat();
        let mut out = vec![[(0, 0); 100]; want.len()];
        want.sort_by_key(|item| item.0);
        let output = MapWrite::new(memory(&mut out), |item| [item; 100]);
        run(&small(seed), Merge { sides: sides(&mut left, &mut right, by_first), output })?;
        assert!(out.into_iter().eq(want.into_iter().map(|item| [item; 100])));
    }

    #[test]
    fn sets_pair_off_equal_items(mut a in sorted(8_000), mut b in sorted(8_000), seed: u64) {
        let (union, symmetric) = (Keep::<true, true, true>, Keep::<true, true, false>);
        assert!(set(&small(seed), &mut a, &mut b, union) == set(&Seq, &mut a, &mut b, union));
        assert!(set(&small(seed), &mut a, &mut b, symmetric) == set(&Seq, &mut a, &mut b, symmetric));
    }

    #[test]
    fn sets_of_unsorted_input_give_only_its_items(mut a in pairs(3_000), mut b in pairs(3_000), seed: u64) {
        let left: std::collections::HashSet<Pair> = a.iter().copied().collect();
        assert!(set(&small(seed), &mut a, &mut b, Keep::<true, false, true>).iter().all(|item| left.contains(item)));
    }

    #[test]
    fn a_union_of_unsorted_input_is_no_longer_than_its_sides(mut a in pairs(3_000), mut b in pairs(3_000), seed: u64) {
        let (total, output) = (a.len() + b.len(), Discard(PhantomData));
        let job = SetOperation { sides: sides(&mut a, &mut b, |_, _| true), output, room: 0, rule: Keep::<true, true, true> };
        assert!(run(&small(seed), job)? <= total);
        let job = SetOperation { sides: sides(&mut a, &mut b, by_first), output, room: 0, rule: job.rule };
        assert!(run(&small(seed), job)? <= total);
    }

    #[test]
    fn merge_sort_is_stable(mut items in pairs(5_000), seed: u64) {
        let mut want = items.clone();
        want.sort_by_key(|item| item.0);
        run(&small(seed), MergeSort { len: items.len(), data: memory(&mut items), less: by_first })?;
        assert!(items == want);
    }

    #[test]
    fn merge_sort_loses_nothing_to_a_comparator_that_turns(mut items in pairs(3_000), honest in 0..60_000u32, seed: u64) {
        let (before, calls) = (items.clone(), &AtomicU32::new(0));
        let less = move |a: Pair, b: Pair| if calls.fetch_add(1, Relaxed) < honest { a < b } else { (a.1 ^ b.1).is_multiple_of(3) };
        let outcome = run(&small(seed), MergeSort { len: items.len(), data: memory(&mut items), less });
        assert!(matches!(outcome, Ok(()) | Err(Error::LawlessOrder { .. })) && same_items(items, before));
    }

    #[test]
    fn radix_sort_is_stable(mut items in pairs(30_000), seed: u64) {
        let (mut keys, mut values): (Vec<u16>, Vec<u16>) = items.iter().copied().unzip();
        let data = Zip((memory(&mut keys), memory(&mut values)));
        run(&small_for_radix(seed), RadixSort { len: items.len(), data, key: ByFirst })?;
        items.sort_by_key(|item| item.0);
        assert!(keys.into_iter().zip(values).eq(items));
    }

    #[test]
    fn bytes_are_sorted_by_their_counts(bytes in vec(any::<u8>(), 16_000..20_000), mask: u8, seed: u64) {
        let bytes = || bytes.iter().map(|byte| byte & mask);
        sorts_whole(seed, bytes().collect());
        sorts_whole(seed, bytes().map(u8::cast_signed).collect());
        sorts_whole(seed, bytes().map(|byte| (Reverse(byte > 9),)).collect());
    }

    #[test]
    fn radix_sort_loses_nothing_to_a_key_that_turns(mut items in pairs(30_000), honest in 0..60_000u32, seed: u64) {
        let (before, calls) = (items.clone(), &AtomicU32::new(0));
        let key = ByFunction(move |x: Pair| if calls.fetch_add(1, Relaxed) < honest { x.1 } else { x.0 });
        let outcome = run(&small_for_radix(seed), RadixSort { len: items.len(), data: memory(&mut items), key });
        assert!(matches!(outcome, Ok(()) | Err(Error::UnsteadyKey { .. })) && same_items(items, before));
    }
}
