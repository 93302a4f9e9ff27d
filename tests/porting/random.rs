//! Engines and distributions. The length of the inputs is the seed, and the number of words to skip.

use crate::bench::{Bench, Item};
use scramjet::random::*;

pub fn random_numbers(bench: &mut Bench) {
    engine::<MinstdRand0>(bench, "minstd_rand0");
    engine::<MinstdRand>(bench, "minstd_rand");
    engine::<DefaultRandomEngine>(bench, "default_random_engine");
    engine::<Ranlux24Base>(bench, "ranlux24_base");
    engine::<Ranlux48Base>(bench, "ranlux48_base");
    engine::<Ranlux24>(bench, "ranlux24");
    engine::<Ranlux48>(bench, "ranlux48");
    engine::<Taus88>(bench, "taus88");

    type Wrapping = LinearCongruential<u32, 1664525, 1013904223, 0>;
    type Shifting = LinearFeedbackShift<u32, 32, 31, 13, 12>;
    engine::<Wrapping>(bench, "linear_congruential_engine");
    engine::<Shifting>(bench, "linear_feedback_shift_engine");
    engine::<SubtractWithCarry<u32, 20, 3, 7>>(bench, "subtract_with_carry_engine");
    engine::<DiscardBlock<MinstdRand, 7, 3>>(bench, "discard_block_engine");
    engine::<XorCombine<Wrapping, 0, Shifting, 0>>(bench, "xor_combine_engine");
}

fn engine<E: Engine>(bench: &mut Bench, name: &str) {
    let n = bench.inputs.a.len() as u64;
    let seeded = E::new(n + 1000);
    let mut skipped = seeded;
    skipped.discard(n);

    let word = |engine: &mut E| Into::<u64>::into(engine.draw()) as Item;
    bench.exactly(&format!("{name}, default"), &draws(E::default(), word));
    bench.exactly(&format!("{name}, seeded"), &draws(seeded, word));
    bench.exactly(&format!("{name}, skipped"), &draws(skipped, word));

    let integers = draws(seeded, |engine| Item::from(UniformInt::new(-5i32, 1000).sample(engine)));
    bench.exactly(&format!("uniform_int_distribution, {name}"), &integers);
    let singles = draws(seeded, |engine| f64::from(UniformReal::new(-2f32, 3.0).sample(engine)).to_bits() as Item);
    bench.exactly(&format!("uniform_real_distribution, f32 {name}"), &singles);
    let doubles = draws(seeded, |engine| UniformReal::new(-2f64, 3.0).sample(engine).to_bits() as Item);
    bench.exactly(&format!("uniform_real_distribution, f64 {name}"), &doubles);
    let mut normal = HostNormal::new(1f64, 2.0);
    bench.nearly(&format!("normal_distribution, {name}"), &draws(seeded, |engine| normal.sample(engine)));
}

fn draws<E, T>(mut engine: E, mut draw: impl FnMut(&mut E) -> T) -> Vec<T> {
    (0..100).map(|_| draw(&mut engine)).collect()
}
