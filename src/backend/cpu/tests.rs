//! What only shows at the bounds of chunks, or with several threads. The algorithms' own tests cover the rest.

use super::*;
use crate::base::Arena;
use crate::primitive::{Find, MergeSort, Partition, RadixSort, Reduce, Scan, SegmentedScan, Select, SetOperation};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use rayon::prelude::*;
use scramjet_kernels::kernel::{Keep, SetRule, Sides};
use scramjet_kernels::order::{ByFirst, ByFunction};
use scramjet_kernels::range::{Constant, Counting, Flagged, Map, MapWrite, NoPayload, Offsets, WithPrevious};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Large enough that a chunk has only 32 of them.
type Big = [u64; 128];

fn run<J: OnCpu + Send>(threads: usize, job: J) -> crate::Result<J::Output> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build().unwrap();
    // SAFETY: each test gives the lengths of its own vectors, which outlive the call.
    pool.install(move || unsafe {
        job.run(if threads == 0 { Cores::One } else { Cores::All }, &mut CpuScratch::default())
    })
}

fn memory<T: Copy + Send + Sync>(items: &mut [T]) -> Memory<T> {
    Memory::new(items.as_mut_ptr())
}

fn hash(i: u64) -> u64 {
    let mixed = (i + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(29)
}

fn sorted(items: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items
}

/// Composes `x -> mx + c`, which does not commute.
fn compose(f: (u64, u64), g: (u64, u64)) -> (u64, u64) {
    (f.0.wrapping_mul(g.0), f.1.wrapping_mul(g.0).wrapping_add(g.1))
}

#[test]
fn scans_keep_order_and_evaluate_each_item_once() {
    let term = |i: u64| (hash(i) | 1, i);
    for (threads, len) in [(0, 100), (1, 32 * 9), (3, 32 * 40 + 1), (3, 32 * 40 + 2)] {
        let calls = &AtomicU64::new(0);
        let input = Map(Counting(0), move |i| (calls.fetch_add(1, Relaxed), (term(i), [i; 126])).1);
        let mut out = vec![((0, 0), [0; 126]); len];
        let expected = (0..len as u64).map(|i| ((0..=i).map(term).reduce(compose).unwrap(), [i; 126]));
        run(threads, Scan::<_, _, _, _, false> { len, input, output: memory(&mut out), init: None, op: compose })
            .unwrap();
        assert!(out.iter().copied().eq(expected));

        let op = move |f, g| (assert_ne!(g, term(len as u64 - 1)), compose(f, g)).1;
        run(threads, Scan::<_, _, _, _, true> { len, input, output: memory(&mut out), init: Some((3, 4)), op })
            .unwrap();
        assert!(out.iter().copied().eq((0..len as u64).map(|i| ((0..i).map(term).fold((3, 4), compose), [i; 126]))));
        assert_eq!(calls.load(Relaxed), 2 * len as u64);
    }
}

#[test]
fn scans_of_small_items_agree_across_stretches() {
    let terms: Vec<_> = (0..20_003).map(|i| ((hash(i) | 1, i), ())).collect();
    let expected = terms.iter().scan((3, 4), |sum, term| Some((core::mem::replace(sum, compose(*sum, term.0)), ())));
    let (expected, mut items): (Vec<_>, _) = (expected.collect(), terms.clone());
    let (len, data) = (items.len(), memory(&mut items));
    let output = MapWrite::new(data, |item| item);
    run(2, Scan::<_, _, _, _, true> { len, input: data, output, init: Some((3, 4)), op: compose }).unwrap();
    assert!(items == expected);
}

/// The scan of `term(i)`, written to memory or else through a function.
fn scanned<const EXCLUSIVE: bool, A: Plain + Default>(
    (threads, len, is_memory): (usize, usize, bool),
    term: impl Fn(u64) -> A + Plain,
    init: Option<A>,
    op: impl Fn(A, A) -> A + Plain,
) -> Vec<A> {
    let (input, mut out) = (Zip((Map(Counting(0), term), Constant(()))), vec![A::default(); len]);
    let (slots, hidden) = (NoPayload(memory(&mut out)), MapWrite::new(memory(&mut out), |(fold, ())| fold));
    if is_memory {
        run(threads, Scan::<_, _, _, _, EXCLUSIVE> { len, input, output: slots, init, op }).unwrap();
    } else {
        run(threads, Scan::<_, _, _, _, EXCLUSIVE> { len, input, output: hidden, init, op }).unwrap();
    }
    out
}

#[test]
fn a_scan_into_memory_is_right_whichever_worker_stalls() {
    const CHUNK: usize = 2048;
    for (threads, len, stalls_at) in [(1, 9 * CHUNK, 1), (3, 40 * CHUNK + 1, 0), (3, 40 * CHUNK + 2, 38 * CHUNK as u64)]
    {
        let (calls, pure) = (&AtomicU64::new(0), |i| (hash(i) | 1, i));
        let term = move |i| {
            calls.fetch_add(1, Relaxed);
            if i == stalls_at {
                std::thread::sleep(std::time::Duration::from_millis(30));
            }
            pure(i)
        };
        let mut sums = vec![(3, 4)];
        (0..len as u64).for_each(|i| sums.push(compose(sums[i as usize], pure(i))));
        assert!(scanned::<false, _>((threads, len, true), term, Some((3, 4)), compose) == sums[1..]);
        let op = move |f, g| (assert_ne!(g, pure(len as u64 - 1)), compose(f, g)).1;
        assert!(scanned::<true, _>((threads, len, true), term, Some((3, 4)), op) == sums[..len]);
        assert_eq!(calls.load(Relaxed), 2 * len as u64);
    }
}

#[test]
fn a_float_scan_does_not_depend_on_the_kind_of_output() {
    let (term, op) = (|i| (hash(i) as i32) as f32, |a: f32, b| a + b);
    let [into_memory, through_buffers] = [true, false].map(|is_memory| {
        let shape = (3, 300_001, is_memory);
        (scanned::<false, _>(shape, term, None, op), scanned::<true, _>(shape, term, Some(0.5), op))
    });
    assert!(into_memory == through_buffers);
}

#[test]
fn a_panic_ends_a_scan_into_memory() {
    let term = |i| (assert_ne!(i, 100_000), i).1;
    assert!(catch_unwind(|| scanned::<false, _>((3, 300_001, true), term, None, |a, b| a + b)).is_err());
}

#[test]
fn select_follows_a_rate_that_rises_and_falls() {
    let is_kept = |i: u32| hash(i.into()).is_multiple_of([500, 2, 40, 1, 100_000][i as usize / 3000 % 5]);
    for (threads, len) in [(0, 70_001), (3, 1_100_003)] {
        let mut items: Vec<u32> = (0..len as u32).collect();
        let (output, calls) = (memory(&mut items), &AtomicU64::new(0));
        let input = Map(output, move |i| (calls.fetch_add(1, Relaxed), Flagged::new(is_kept(i), i)).1);
        let count = run(threads, Select { len, input, output, room: len, in_place: true }).unwrap();
        assert!(items[..count].iter().copied().eq((0..len as u32).filter(|&i| is_kept(i))));
        assert_eq!(calls.load(Relaxed), len as u64);
    }
}

#[test]
fn floats_do_not_depend_on_the_number_of_threads() {
    let (len, op) = (300_001, |a: f32, b| a + b);
    let input = Map(Counting(0), |i| (hash(i) as i32) as f32);
    let results = [1, 2, 5].map(|threads| {
        let mut out = vec![(0.0, ()); len];
        let job = Scan::<_, _, _, _, false> {
            len,
            input: Zip((input, Constant(()))),
            output: memory(&mut out),
            init: None,
            op,
        };
        run(threads, job).unwrap();
        (out, run(threads, Reduce { len, input, init: None, op }).unwrap())
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

#[test]
fn a_chained_scan_ends_when_its_closures_use_the_pool() {
    let input = Map(Counting(0u64), |i| {
        let sum: u64 = (0..8u64).into_par_iter().map(|k| (std::thread::yield_now(), k).1).sum();
        Flagged::new(i % 3 == 0, [i + sum; 128])
    });
    let mut out: Vec<Big> = vec![[0; 128]; 300];
    let job = Select { len: 900, input, output: memory(&mut out), room: 300, in_place: false };
    assert_eq!(run(6, job).unwrap(), 300);
    assert!(out.iter().map(|item| item[0]).eq((0..300).map(|k| 3 * k + 28)));
}

#[test]
fn a_panic_ends_a_chained_scan_of_any_length() {
    let input = Map(Counting(0u64), |i| (assert_ne!(i, 100_000), Flagged::new(false, i)).1);
    let job = Select { len: usize::MAX, input, output: memory(&mut []), room: 0, in_place: false };
    assert!(catch_unwind(AssertUnwindSafe(|| run(3, job))).is_err());
}

#[test]
fn find_stops_early_in_a_range_of_any_length() {
    for threads in [0, 3] {
        let input = Map(Counting(0usize), |i| i >= 500_001);
        assert_eq!(run(threads, Find { len: usize::MAX, input }).unwrap(), 500_001);
    }
}

#[test]
fn select_in_place_reads_only_what_was_there_before() {
    for threads in [0, 3] {
        let mut items: Vec<Big> = (0..1000).map(|i| [i; 128]).collect();
        let output = memory(&mut items);
        let input = Map(WithPrevious(output), |(before, item): (Option<Big>, Big)| {
            assert_eq!(before.map(|before| before[0]), item[0].checked_sub(1));
            Flagged::new(item[0] < 640 || item[0] % 2 == 1, [item[0] + 5000; 128])
        });
        let count = run(threads, Select { len: 1000, input, output, room: 1000, in_place: true }).unwrap();
        assert!(items[..count].iter().map(|item| item[0] - 5000).eq((0..1000).filter(|i| *i < 640 || i % 2 == 1)));
    }
}

#[test]
fn partition_fills_each_side_as_far_as_it_has_room() {
    let flag = |i: u64| hash(i) & 1 == 1;
    let (mut yes, mut no): (Vec<Big>, Vec<Big>) = (vec![[0; 128]; 201], vec![[0; 128]; 301]);
    let input = Map(Counting(0), move |i| (flag(i), [i; 128]));
    let job = Partition { len: 1000, input, yes: memory(&mut yes), yes_room: 200, no: memory(&mut no), no_room: 300 };
    assert_eq!(run(3, job).unwrap(), (0..1000).filter(|&i| flag(i)).count());
    assert!(yes.iter().map(|item| item[0]).eq((0..).filter(|&i| flag(i)).take(200).chain([0])));
    assert!(no.iter().map(|item| item[0]).eq((0..).filter(|&i| !flag(i)).take(300).chain([0])));
}

/// The result's keys, each with its index in the left side, or 1000 more than its index in the right side.
fn set_operation<K: SetRule>(rule: K, left: &[u64], right: &[u64]) -> Vec<(u64, u64)> {
    let tagged = |keys: &[u64], first| keys.iter().zip(first..).map(|(&key, i)| (key, [i; 127])).collect::<Vec<_>>();
    let (mut left, mut right, mut out) = (tagged(left, 0), tagged(right, 1000), vec![(0, [0; 127]); 2000]);
    let less = |a: (u64, [u64; 127]), b: (u64, [u64; 127])| a.0 < b.0;
    let sides = Sides {
        left_len: left.len(),
        right_len: right.len(),
        left: memory(&mut left),
        right: memory(&mut right),
        less,
    };
    let count = run(3, SetOperation { sides, output: memory(&mut out), room: 2000, rule }).unwrap();
    out[..count].iter().map(|item| (item.0, item.1[0])).collect()
}

#[test]
fn equal_items_pair_off_across_chunks() {
    for distinct in [1, 7, 100, 2000] {
        let (left, right) =
            (sorted((0..700).map(|i| hash(i) % distinct)), sorted((700..1600).map(|i| hash(i) % distinct)));
        let unpaired = |own: &[u64], other: &[u64], first: u64| {
            let count = |keys: &[u64], key| keys.iter().filter(|&&k| k == key).count();
            let alone = (0..own.len()).filter(|&i| count(&own[..i], own[i]) >= count(other, own[i]));
            alone.map(|i| (own[i], first + i as u64)).collect::<Vec<_>>()
        };
        let mut expected = [unpaired(&left, &right, 0), unpaired(&right, &left, 1000)].concat();
        expected.sort_unstable();
        assert_eq!(set_operation(Keep::<true, true, false>, &left, &right), expected);
    }
}

#[test]
fn unsorted_sides_are_each_passed_once() {
    let (left, right): (Vec<_>, Vec<_>) =
        ((0..700).map(|i| hash(i) % 50).collect(), (0..900).map(|i| hash(!i >> 1) % 50).collect());
    let kept = set_operation(Keep::<true, false, true>, &left, &right);
    assert!(kept.iter().map(|item| item.1).eq(0..700));
}

#[test]
fn sorts_are_stable_for_every_spread_of_keys() {
    let spreads: [fn(u64) -> u64; 5] =
        [hash, |i| hash(i) % 1000, |i| hash(i) >> (hash(i + 7) % 64), |i| hash(i) & 0x0300_0000_0100_00FF, |_| 9];
    for (threads, len) in [(0, 25), (0, 3000), (3, 50_001)] {
        for spread in spreads {
            let mut by_digits: Vec<_> = (0..len as u64).map(|i| (spread(i), i)).collect();
            let (mut by_less, mut expected) = (by_digits.clone(), by_digits.clone());
            expected.sort_unstable();
            run(threads, RadixSort { len, data: memory(&mut by_digits), key: ByFirst }).unwrap();
            let less = |a: (u64, u64), b: (u64, u64)| a.0 < b.0;
            run(threads, MergeSort { len, data: memory(&mut by_less), less }).unwrap();
            assert!(by_digits == expected && by_less == expected);
        }
    }
}

#[test]
fn sorts_lose_no_item_to_a_closure_that_lies_or_panics() {
    let len = 90_000;
    for (threads, last_call) in [(0, u64::MAX), (3, u64::MAX), (0, 120_000), (3, 250_000), (3, 400_000)] {
        let calls = &AtomicU64::new(0);
        let noise = move || hash(Some(calls.fetch_add(1, Relaxed)).filter(|&call| call != last_call).unwrap());
        let mut items: Vec<u64> = (0..len as u64).collect();
        let data = memory(&mut items);
        let job = RadixSort { len, data, key: ByFunction(move |_| noise()) };
        let outcome = catch_unwind(AssertUnwindSafe(|| run(threads, job)));
        assert_eq!(matches!(outcome, Ok(Err(Error::UnsteadyKey {}))), last_call == u64::MAX);

        calls.store(0, Relaxed);
        let job = MergeSort { len, data, less: move |_, _| noise() & 1 == 0 };
        assert_eq!(catch_unwind(AssertUnwindSafe(|| run(threads, job))).is_ok(), last_call == u64::MAX);
        assert!(sorted(items).into_iter().eq(0..len as u64));
    }
}

#[test]
fn scratch_that_cannot_be_had_is_an_error() {
    // The data is never reached, since the mirror is taken first.
    let job = MergeSort { len: 1 << 59, data: memory(&mut [0u64]), less: |a, b| a < b };
    assert!(matches!(run(0, job), Err(Error::OutOfMemory { bytes }) if bytes == 1 << 62));
}

#[test]
fn long_segments_share_lent_scratch_and_take_no_other() {
    let (mut starts, mut sums, mut lent) = ([0, 70_000, 70_003, 200_000], vec![0u64; 200_000], vec![0u8; 1 << 20]);
    let offsets = Offsets { inner: memory(&mut starts), segments: 3, first: 0, len: sums.len() };
    let (input, output, op) = (Constant(1), memory(&mut sums), |a, b| a + b);
    let job = SegmentedScan::<_, _, _, _, true> { offsets, longest: offsets.len, input, output, init: Some(0), op };
    // SAFETY: the vectors outlive the calls.
    let mut run = |bytes| unsafe { job.run(Cores::All, &mut CpuScratch::lent(Arena::new(lent.as_mut_ptr(), bytes))) };
    assert!(matches!(run(1000), Err(Error::ScratchTooSmall { .. })));
    run(1 << 20).unwrap();
    assert!(sums.into_iter().eq((0..70_000).chain(0..3).chain(0..129_997)));
}
