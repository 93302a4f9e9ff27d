//! Thrust's normal distribution, which is one of two by the compiler that builds it.

use super::engine::{Bits, draw_from_zero, ones};
use super::real::radius;
use super::{Engine, Real, UniformReal};
use core::f64::consts::{FRAC_2_SQRT_PI, SQRT_2, TAU};

/// Thrust's normal numbers where nvcc builds it, each from one word. They agree up to the last digits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "thrust::normal_distribution", alias = "normal_distribution")]
pub struct Normal<T> {
    mean: T,
    deviation: T,
}

impl<T: Real> Normal<T> {
    /// The distribution with this mean and standard deviation.
    #[inline]
    pub fn new(mean: T, deviation: T) -> Self {
        Self { mean, deviation }
    }

    /// The next number.
    #[inline]
    pub fn sample<E: Engine>(&self, engine: &mut E) -> T {
        let (word, span) = (draw_from_zero(engine), E::MAX - E::MIN);
        let mirrored = span.wrapping_sub(word) & ones(E::Word::WIDTH);
        let (from_end, scale) = if word > span / 2 { (mirrored, SQRT_2) } else { (word, -SQRT_2) };
        // The chance of a number that is further out on this side, taken in the middle of the word's share.
        let share = T::of(1.0 / span as f64);
        let tail = T::of_integer(from_end.min(span / 2)) * share + share / T::of(2.0);
        self.mean + self.deviation * T::of(scale) * T::of(inverse_erfc(2.0 * tail.into()))
    }
}

/// With mean 0 and deviation 1.
impl<T: Real> Default for Normal<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::of(0.0), T::of(1.0))
    }
}

/// The `x` whose `erfc` is `y`, for `y` from 2^-64 to about 1.
#[inline]
fn inverse_erfc(y: f64) -> f64 {
    // Abramowitz and Stegun's 26.2.22 is within 0.003. Each of Halley's steps then triples the digits.
    let t = libm::sqrt(-2.0 * libm::log(y / 2.0));
    let mut x = (t - (2.30753 + 0.27061 * t) / (1.0 + t * (0.99229 + 0.04481 * t))) / SQRT_2;
    for _ in 0..2 {
        let excess = if y > 0.5 { (1.0 - y) - libm::erf(x) } else { libm::erfc(x) - y };
        x += excess / (FRAC_2_SQRT_PI * libm::exp(-x * x) - x * excess);
    }
    x
}

/// Thrust's normal numbers where a host compiler builds it. They agree up to the last digits.
///
/// Two words give two numbers, and it keeps the second for the next call.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "thrust::normal_distribution", alias = "normal_distribution")]
pub struct HostNormal<T> {
    mean: T,
    deviation: T,
    kept: Option<T>,
}

impl<T: Real> HostNormal<T> {
    /// The distribution with this mean and standard deviation.
    #[inline]
    pub fn new(mean: T, deviation: T) -> Self {
        Self { mean, deviation, kept: None }
    }

    /// The next number.
    #[inline]
    pub fn sample(&mut self, engine: &mut impl Engine) -> T {
        let standard = self.kept.take().unwrap_or_else(|| {
            let (sin, cos) = T::sin_cos_of(T::of(TAU) * UniformReal::default().sample(engine));
            let radius = radius::<T>(UniformReal::default().sample(engine));
            self.kept = Some(radius * sin);
            radius * cos
        });
        self.mean + self.deviation * standard
    }
}

/// With mean 0 and deviation 1.
impl<T: Real> Default for HostNormal<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::of(0.0), T::of(1.0))
    }
}
