//! Random numbers are the published ones, the same under every policy, and evenly spread.

mod support;

use proptest::prelude::any;
use scramjet::prelude::*;
use scramjet::random::rand_core::{Rng, SeedableRng};
use scramjet::random::*;
use scramjet::{Error, Result};
use std::collections::HashMap;
use std::f64::consts::{PI, SQRT_2};
use std::ops::Bound::{Excluded, Unbounded};
use std::panic::{AssertUnwindSafe, catch_unwind};
use support::{for_any, under_every_policy};

scramjet::kernels!();

under_every_policy!(engines_give_thrusts_numbers, every_policy_gets_the_same_bits, shuffles_are_the_same_permutation);
under_every_policy!(every_policy_draws_the_same_integers);

const EMPTY_RANGE: &str = "cannot draw an integer from an empty range";

/// `words` are the least, the greatest, the 10,000th from the default seed, and the 778th from another seed.
/// Uniform and normal numbers follow that one.
fn agrees<E: Engine>(on: &Auto, words: [u64; 4], uniform: (f32, f64, i32), normal: [f64; 2]) -> Result<()> {
    // As constants, these would have the driver's compiler spend minutes on the loops of some engines.
    let skips = (9999, 777);
    let found = tabulated(1, move |_| {
        let (mut default, mut e) = (E::default(), E::new(4_000_000_123));
        default.discard(skips.0);
        e.discard(skips.1);
        let words = [E::MIN, E::MAX, default.draw().into(), e.draw().into()];
        let (narrow, wide) = (UniformReal::new(-2.0, 5.0).sample(&mut e), UniformReal::new(3.0, 4.5).sample(&mut e));
        let (integer, mut normal) = (UniformInt::new(-1000, 1000).sample(&mut e), HostNormal::new(1.0, 2.0));
        (words, (narrow, wide, integer), [normal.sample(&mut e), normal.sample(&mut e)])
    });
    let (found, name) = (to_vec(on, found)?[0], std::any::type_name::<E>());
    assert_eq!((found.0, found.1), (words, uniform), "{name}");
    assert!(normal.into_iter().zip(found.2).all(|(a, b): (f64, f64)| (a - b).abs() < 1e-14), "{name}");

    let mut stepped = E::new(99);
    for n in 0..100 {
        let mut skipped = E::new(99);
        skipped.discard(n);
        assert_eq!(skipped, stepped);
        assert_eq!(skipped.draw(), stepped.draw());
    }
    Ok(())
}

/// The numbers were printed by Thrust 3.5, built with g++. For named engines, the 10,000th are those in its manual.
#[rustfmt::skip]
fn engines_give_thrusts_numbers(on: &Auto) -> Result<()> {
    agrees::<MinstdRand0>(
        on, [1, 2147483646, 1043618065, 2097815002],
        (-0.076094866, 3.4449477996164446, -15), [-0.21967174032576287, 1.6876768888815281],
    )?;
    agrees::<MinstdRand>(
        on, [1, 2147483646, 399268537, 1190391961],
        (1.8802841, 4.326824478178121, -807), [-0.3139156765209039, 0.40788950388015144],
    )?;
    agrees::<Ranlux24Base>(
        on, [0, 16777215, 7937952, 7617511],
        (0.76833355, 3.41374209523201, -921), [-5.021322503807933, -3.127016627225048],
    )?;
    agrees::<Ranlux48Base>(
        on, [0, 281474976710655, 192113843633948, 150141998721809],
        (3.947964, 4.442300788164092, -45), [-2.1521606097063537, 4.824399952007601],
    )?;
    agrees::<Ranlux24>(
        on, [0, 16777215, 9901578, 14439050],
        (-1.4048791, 3.139266461133957, -999), [-0.24740391227445402, 2.7327475323091734],
    )?;
    agrees::<Ranlux48>(
        on, [0, 281474976710655, 88229545517833, 164607877392452],
        (1.5975252, 4.182449417650503, -862), [-1.4778360038159772, 4.3344303373015],
    )?;
    agrees::<Taus88>(
        on, [0, 4294967295, 3535848941, 1782287644],
        (4.9489923, 3.3012761981226504, -145), [0.13225605870773371, 2.5464178215844653],
    )?;
    agrees::<LinearCongruential<u32, 1664525, 1013904223, 0>>(
        on, [0, 4294967295, 4089345937, 2824179117],
        (2.952538, 4.028614676208235, 598), [0.8315135800599476, 4.359450393991508],
    )?;
    agrees::<LinearCongruential<u64, 6364136223846793005, 1, 0>>(
        on, [0, 18446744073709551615, 1441119181432980465, 14177501316849506585],
        (2.9847765, 3.0709041019472054, 889), [2.6301134704255986, -2.3304163247480374],
    )?;
    agrees::<LinearCongruential<u64, 1000003, 12345, 2305843009213693951>>(
        on, [0, 2305843009213693950, 1463688444240962071, 1757949400945628960],
        (0.17711914, 4.412102511932322, -1), [1.6491327293091813, 1.297914414074692],
    )?;
    agrees::<LinearFeedbackShift<u32, 32, 31, 13, 12>>(
        on, [0, 4294967294, 981440277, 265277777],
        (4.9202247, 3.4800063233077543, 475), [1.4303915017001538, 0.36659506686242427],
    )?;
    agrees::<LinearFeedbackShift<u64, 64, 63, 1, 10>>(
        on, [0, 18446744073709551614, 4638814549072494919, 4651796006471816533],
        (-0.4141388, 4.483276367187515, 167), [0.0994650637048844, 2.559772022245589],
    )?;
    agrees::<DiscardBlock<MinstdRand, 5, 3>>(
        on, [1, 2147483646, 2098551822, 1186431474],
        (1.7152706, 4.462708059197951, -490), [0.06956896053020145, 0.40523169130780945],
    )?;
    agrees::<XorCombine<Ranlux24Base, 3, MinstdRand, 0>>(
        on, [0, 2147483647, 335849400, 1163014048],
        (1.8208138, 4.34820718690753, -812), [-0.12336602973385924, 0.21789311708837633],
    )?;
    agrees::<XorCombine<MinstdRand, 9, Ranlux24Base, 2>>(
        on, [0, 4294967292, 2572226176, 3862028188],
        (4.39235, 3.6607105741235735, 284), [0.861622779379509, 3.49609016445653],
    )?;
    agrees::<XorCombine<LinearCongruential<u32, 5, 3, 1100>, 1, LinearCongruential<u32, 3, 1, 300>, 0>>(
        on, [0, 2347, 1587, 841],
        (3.992334, 4.467419080068143, 337), [0.9999999999999996, -1.5493873124885122],
    )?;
    Ok(())
}

fn every_policy_gets_the_same_bits(on: &Auto) -> Result<()> {
    let numbers = |i: usize| {
        let (mut random, mut old) = (Philox::with_stream(7, i as u64), MinstdRand::seed_from_u64(i as u64));
        random.discard(i as u64 * 1_000_000_007);
        let mut bytes = [0; 7];
        old.fill_bytes(&mut bytes);
        let narrow: [f32; 3] = [random.uniform(), random.normal(), Normal::default().sample(&mut random)];
        let wide: [f64; 3] = [random.uniform(), random.normal(), Normal::default().sample(&mut random)];
        let paired: (f32, f64) = (HostNormal::default().sample(&mut old), HostNormal::default().sample(&mut old));
        (narrow, wide, paired, random.below(1000), random.next_u64(), bytes)
    };
    assert_eq!(to_vec(on, tabulated(3000, numbers))?, Vec::from_iter((0..3000).map(numbers)));
    Ok(())
}

/// The last range is empty for item 500.
fn every_policy_draws_the_same_integers(on: &Auto) -> Result<()> {
    let numbers = |i: usize| {
        let (mut random, mut old) = (Philox::with_stream(7, i as u64), MinstdRand::new(i as u64));
        let narrow: (i8, i16, u64) = (random.draw_in(..), old.draw_in(-300..=i as i16), old.draw_in(..));
        (narrow, random.draw_in(-(i as i128) << 100..7), random.draw_in(i..500))
    };
    assert_eq!(to_vec(on, tabulated(500, numbers))?, Vec::from_iter((0..500).map(numbers)));
    match catch_unwind(AssertUnwindSafe(|| to_vec(on, tabulated(501, numbers)))) {
        Err(payload) => assert_eq!(payload.downcast_ref(), Some(&EMPTY_RANGE)),
        Ok(outcome) => {
            assert!(
                matches!(&outcome, Err(e @ Error::Panicked { .. }) if e.to_string().contains(file!())),
                "{outcome:?}"
            )
        }
    }
    Ok(())
}

fn shuffles_are_the_same_permutation(on: &Auto) -> Result<()> {
    for len in [0, 1, 2, 33, 255, 256, 257, 5000] {
        for_any(2, any::<u64>(), |seed| {
            let order = to_vec(&Seq, shuffled(len, seed))?;
            let items = Vec::from_iter((0..len).map(|i| i as u32 * 3));
            let mut wanted = Vec::from_iter(order.iter().map(|&i| items[i]));
            let (mut data, mut out) = (Vector::from_slice(on, &items)?, Vector::with_capacity(on, len)?);
            shuffle_copy(on, &data, out.spare(), seed)?;
            shuffle(on, &mut data, seed)?;
            assert_eq!([&out.to_vec()?, &data.to_vec()?], [&wanted; 2]);
            wanted.sort();
            assert_eq!(wanted, items);
            Ok(())
        });
    }
    let (three, mut two) = (Vector::from_slice(on, &[1u32, 2, 3])?, Vector::from_slice(on, &[0, 0])?);
    assert!(matches!(shuffle_copy(on, &three, &mut two, 0), Err(Error::OutputTooShort { needed: 3, .. })));
    assert!(matches!(shuffle_copy(&Seq, counting(0), discard(), 0), Err(Error::Unbounded { .. })));
    Ok(())
}

/// The three answers are Random123's for Philox4x32-10, and the 10,000th word is the C++ standard's.
#[test]
fn philox_gives_the_published_words() {
    let block = |seed, stream, block| {
        let mut random = Philox::with_stream(seed, stream);
        (0..4).for_each(|_| random.discard(block));
        [(); 4].map(|()| random.draw())
    };
    assert_eq!(block(0, 0, 0), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(block(!0, !0, !0), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    let pi = block(0x299f31d0_a4093822, 0x03707344_13198a2e, 0x85a308d3_243f6a88);
    assert_eq!(pi, [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]);

    let (mut stepped, mut skipped) = (Philox::default(), Philox::default());
    assert_eq!((0..10_000).map(|_| stepped.draw()).last(), Some(1_955_073_260));
    skipped.draw();
    skipped.discard(9998);
    assert_eq!((skipped.draw(), skipped), (1_955_073_260, stepped));
}

#[test]
fn a_whole_period_is_skipped_at_once() {
    let mut engine = MinstdRand::new(5);
    engine.discard(2_147_483_646 << 32);
    assert_eq!(engine, MinstdRand::new(5));
    assert_eq!([MinstdRand::new(0), MinstdRand::new(2_147_483_647)], [MinstdRand::default(); 2]);
    assert_eq!(Ranlux24::new(0), Ranlux24::default());
}

fn normal_cdf(x: f64) -> f64 {
    libm::erfc(-x / SQRT_2) / 2.0
}

#[test]
fn normal_numbers_follow_their_formulas() {
    // This engine counts, so it can give any word.
    let giving = |word: u64| LinearCongruential::<u64, 1, 1, 0>::new(word.wrapping_sub(1));
    for word in (0..63).map(|k| 1 << k).chain((0..500).map(|k| k * (u64::MAX / 1000))) {
        let x: f64 = Normal::default().sample(&mut giving(word));
        assert!((normal_cdf(x) / ((word as f64 + 0.5) / 2f64.powi(64)) - 1.0).abs() < 1e-13, "at {word}");
        assert_eq!(Normal::new(0.0, 2.0).sample(&mut giving(!word)), -2.0 * x);
    }
    let mut random = Philox::new(1);
    for _ in 0..1000 {
        let (mut copy, found) = (random, random.normal::<f64>());
        let (u, v): (f64, f64) = (copy.uniform(), copy.uniform());
        assert!((found - (-2.0 * (1.0 - u).ln()).sqrt() * (PI * (v - 0.5)).sin()).abs() < 4e-15);
    }
}

/// Pearson's test that `draw` is even over `bins` values, at five standard deviations either way.
#[track_caller]
fn assert_even(bins: usize, draws: u64, mut draw: impl FnMut(u64) -> usize) {
    let mut counts = vec![0.0; bins];
    (0..draws).for_each(|k| counts[draw(k)] += 1.0);
    let (expected, freedom) = (draws as f64 / bins as f64, bins as f64 - 1.0);
    let spread: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    assert!((spread - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(), "{spread} over {bins} bins");
}

#[test]
fn numbers_are_evenly_spread() {
    let (stream, bin) = (|k| Philox::with_stream(3, k), |x: f64| (x * 64.0) as usize);
    assert_even(64, 20_000, |k| bin(stream(k).uniform()));
    assert_even(64, 20_000, |k| bin(stream(k).uniform::<f32>().into()));
    assert_even(64, 20_000, |k| bin(normal_cdf(stream(k).normal())));
    assert_even(64, 20_000, |k| bin(normal_cdf(stream(k).normal::<f32>().into())));
    assert_even(64, 20_000, |k| bin(normal_cdf(Normal::<f32>::default().sample(&mut stream(k)).into())));
    assert_even(37, 20_000, |k| stream(k).below(37) as usize);

    // These engines have fewer bits than `rand` asks for.
    let (mut minstd, mut ranlux) = (MinstdRand::default(), Ranlux24Base::default());
    assert_even(64, 20_000, |_| (minstd.next_u32() >> 26) as usize);
    assert_even(64, 20_000, |_| (ranlux.next_u64() >> 58) as usize);
}

#[test]
fn integers_are_evenly_spread_from_any_engine() {
    fn check<E: Engine>() {
        let mut engine = E::new(4_000_000_123);
        // As in Thrust, the 48-bit engine starts with only 31 bits in each word of its state.
        engine.discard(1000);
        assert_even(37, 2000, |_| (engine.draw_in(-18..=18) + 18) as usize);
        // Neighbours must not depend on each other, as the low bits of some engines' words do.
        assert_even(64, 2000, |_| (0..6).fold(0, |bin, _| 2 * bin + engine.draw_in(0..2)));
        assert_even(61, 2000, |_| (engine.draw_in(0..=u64::MAX) % 61) as usize);
        assert_even(48, 2000, |_| ((engine.draw_in(i128::MIN..1 << 126) >> 122) + 32) as usize);
    }
    check::<Philox>();
    check::<MinstdRand>();
    check::<Taus88>();
    check::<Ranlux24Base>();
    check::<Ranlux48Base>();
    check::<LinearCongruential<u32, 1_103_515_245, 12_345, { 1 << 31 }>>();
    check::<LinearCongruential<u64, 6_364_136_223_846_793_005, 1, 0>>();

    let mut minstd = MinstdRand::default();
    assert_even(64, 2000, |_| (minstd.draw_in(0..=u64::MAX) % 64) as usize);
}

/// An engine that counts in steps gives each of its words once in a period, so any bias shows in the counts.
#[test]
fn each_integer_stands_for_as_many_words() {
    fn check<const WORDS: u64>(values: usize) {
        let (mut counts, mut period) = (vec![0; values], 0);
        let mut engine = LinearCongruential::<u32, 1, 619, WORDS>::new(0);
        // After a first draw the engine is on its cycle, and comes back to the same state.
        engine.draw_in(0..values);
        let on_cycle = engine;
        while period == 0 || engine != on_cycle {
            counts[engine.draw_in(0..values)] += 1;
            period += 1;
        }
        assert_eq!(counts, vec![period / values; values], "{WORDS} words");
    }
    for values in [2, 3, 6, 7, 20, 32] {
        check::<1000>(values);
        check::<1023>(values);
        check::<1024>(values);
    }
}

#[test]
fn draws_reach_both_ends_of_a_range_of_any_type_and_no_further() {
    let mut random = Philox::new(1);
    macro_rules! check {
        ($($T:ty)*) => {$({
            let (min, max) = (<$T>::MIN, <$T>::MAX);
            let mut seen = |draw: &dyn Fn(&mut Philox) -> $T| {
                Vec::from_iter(std::collections::BTreeSet::from_iter((0..100).map(|_| draw(&mut random))))
            };
            assert_eq!(seen(&|random| random.draw_in(min..min + 3)), [min, min + 1, min + 2]);
            assert_eq!(seen(&|random| random.draw_in(max - 2..=max)), [max - 2, max - 1, max]);
            assert_eq!(seen(&|random| random.draw_in((Excluded(max - 1), Unbounded))), [max]);
            let all = seen(&|random| random.draw_in(..));
            assert!(all[0] < min + max / 4 && all[all.len() - 1] > max - max / 4);
            for empty in [(Unbounded, Excluded(min)), (Excluded(max), Unbounded), (Excluded(4), Excluded(5))] {
                let payload = catch_unwind(|| Philox::new(1).draw_in::<$T>(empty)).unwrap_err();
                assert_eq!(payload.downcast_ref(), Some(&EMPTY_RANGE));
            }
        })*};
    }
    check!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn an_engine_that_is_stuck_still_gives_an_integer_in_the_range() {
    assert!((3..8).contains(&Taus88::new(0).draw_in(3..8)));
    for word in [998, 999, 991] {
        assert!((3..8).contains(&LinearCongruential::<u32, 1, 0, 1000>::new(word).draw_in(3..8)));
    }
}

#[test]
fn permutations_are_evenly_spread() {
    let mut seen = HashMap::new();
    assert_even(24, 1200, |seed| {
        let (permutation, next) = (Permutation::new(4, seed), seen.len());
        *seen.entry([0, 1, 2].map(|i| permutation.at(i))).or_insert(next)
    });
    for len in [256, 320, 1 << 33, usize::MAX / 16 * 16] {
        let ends = |seed| [0, 1].map(|i| Permutation::new(len, seed).at(i));
        assert_even(256, 5000, |seed| ends(seed).iter().fold(0, |bin, i| bin * 16 + i / (len / 16)));
        assert_even(256, 5000, |seed| ends(seed).iter().fold(0, |bin, i| bin * 16 + i % 16));
    }
    assert_even(2, 60, |seed| {
        let order = to_vec(&Seq, shuffled(256, seed)).unwrap();
        (0..256).map(|i| order[..i].iter().filter(|&&earlier| earlier > order[i]).count()).sum::<usize>() % 2
    });
}
