//! Thrust's uniform distributions.

use super::engine::draw_from_zero;
use super::{Engine, Real};
use crate::integer::Integer;

/// Thrust's floats from `low` up to `high`, each from one word. Rounding can give `high` itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "thrust::uniform_real_distribution", alias = "uniform_real_distribution")]
pub struct UniformReal<T> {
    low: T,
    high: T,
}

impl<T: Real> UniformReal<T> {
    /// The distribution with these bounds.
    #[inline]
    pub fn new(low: T, high: T) -> Self {
        Self { low, high }
    }

    /// The next number.
    #[inline]
    pub fn sample<E: Engine>(&self, engine: &mut E) -> T {
        let (Self { low, high }, zero, one) = (*self, T::of(0.0), T::of(1.0));
        let t = T::of_integer(draw_from_zero(engine)) / (one + T::of_integer(E::MAX - E::MIN));
        // This is C++'s `lerp`, which is exact at both ends and never passes them.
        if (low <= zero && zero <= high) || (high <= zero && zero <= low) {
            return t * high + (one - t) * low;
        }
        let x = low + t * (high - low);
        let is_short = if (t > one) == (high > low) { high < x } else { x < high };
        if t != one && is_short { x } else { high }
    }
}

/// From 0 up to 1.
impl<T: Real> Default for UniformReal<T> {
    #[inline]
    fn default() -> Self {
        Self::new(T::of(0.0), T::of(1.0))
    }
}

/// Thrust's integers from `low` to `high`, both included, each from one word.
///
/// It cuts the fraction off a uniform `f64`, and has Thrust's flaws. Negative numbers come out one too high, so 0 is
/// twice as likely as it should be, and a negative `high` is passed. An engine with fewer values than the range skips
/// some, so the low bits of `UniformInt::new(0, u64::MAX)` are not random. [`Engine::draw_in`] has none of these flaws:
/// use it unless you need Thrust's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "thrust::uniform_int_distribution", alias = "uniform_int_distribution")]
pub struct UniformInt<T> {
    low: T,
    high: T,
}

impl<T: Integer> UniformInt<T> {
    /// The distribution with these bounds.
    #[inline]
    pub fn new(low: T, high: T) -> Self {
        Self { low, high }
    }

    /// The next number.
    #[inline]
    pub fn sample(&self, engine: &mut impl Engine) -> T {
        T::truncated(UniformReal::new(T::as_float(self.low), T::as_float(self.high) + 1.0).sample(engine))
    }
}
