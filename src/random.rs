//! Random numbers inside closures. Every policy gets the same numbers, bit for bit.
//!
//! A closure cannot keep state, so it makes a generator from a seed and the item's index. For new code that is
//! [`Philox`], with a stream for each item:
//!
//! ```
//! # use scramjet::prelude::*;
//! use scramjet::random::Philox;
//!
//! let hits = tabulated(10_000, |i| {
//!     let mut random = Philox::with_stream(42, i as u64);
//!     let (x, y): (f32, f32) = (random.uniform(), random.uniform());
//!     u32::from(x * x + y * y < 1.0)
//! });
//! let pi = 4.0 * f64::from(reduce(&Par, hits, 0, op::plus)?) / 10_000.0;
//! assert!((pi - 3.14).abs() < 0.1);
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! [`Engine::draw_in`] gives an integer from any range, with every value equally likely:
//!
//! ```
//! # use scramjet::prelude::*;
//! use scramjet::random::{Engine, Philox};
//!
//! let steps = tabulated(100, |i| Philox::with_stream(42, i as u64).draw_in(-1..=1));
//! let steps = to_vec(&Par, steps)?;
//! assert_eq!((steps.iter().min(), steps.iter().max()), (Some(&-1), Some(&1)));
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! # Porting from Thrust
//!
//! The other engines and the distributions are Thrust's, and give its numbers. Floats can differ in the last digits
//! where C++ fuses a multiplication with an addition, or calls a maths function. They have Thrust's flaws too: see
//! [`UniformInt`].
//!
//! ```
//! # use scramjet::prelude::*;
//! use scramjet::random::{DefaultRandomEngine, Engine, UniformInt};
//!
//! let dice = tabulated(5, |i| {
//!     let mut engine = DefaultRandomEngine::default();
//!     engine.discard(i as u64);
//!     UniformInt::new(1, 6).sample(&mut engine)
//! });
//! assert_eq!(to_vec(&Par, dice)?, [1, 1, 4, 6, 6]);
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! # With `rand`
//!
//! Every engine is a [`rand_core::Rng`] and a [`rand_core::SeedableRng`]. Where an engine's words do not fill 32 bits,
//! `next_u32` takes several.

use crate::range::{Custom, CustomRange, custom};
pub use scramjet_kernels::random::*;

/// The numbers `0..len` in the random order of [`shuffle`](crate::shuffle). Nothing is stored.
///
/// ```
/// # use scramjet::prelude::*;
/// let sample = to_vec(&Par, scramjet::random::shuffled(1 << 40, 7).take(3))?;
/// assert!(sample[0] != sample[1] && sample.iter().all(|&i| i < 1 << 40));
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::shuffle_iterator", alias = "cuda::shuffle_iterator", alias = "shuffle_iterator")]
pub fn shuffled(len: usize, seed: u64) -> Custom<Permutation> {
    custom(Permutation::new(len, seed))
}

impl CustomRange for Permutation {
    type Value = usize;

    #[inline]
    fn size(&self) -> Option<usize> {
        Some(self.len())
    }

    #[inline]
    fn value(&self, i: usize) -> usize {
        self.at(i)
    }
}
