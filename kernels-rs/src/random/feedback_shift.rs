//! Tausworthe's engine.

use super::engine::{Engine, Sealed, Word, ones};

/// A Tausworthe engine of `BITS` bits, which takes `S` steps at a time along the trinomial `x^K + x^Q + 1`.
///
/// A seed is cut to a `W`. One below `2^(BITS - K)` gives only zeros, as in Thrust. [`MAX`](Engine::MAX) is Thrust's
/// too, so that distributions agree: it is `2^BITS - 2`, though a word can be one more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "thrust::linear_feedback_shift_engine", alias = "linear_feedback_shift_engine")]
pub struct LinearFeedbackShift<W, const BITS: u32, const K: u32, const Q: u32, const S: u32>(W);

impl<W: Word, const BITS: u32, const K: u32, const Q: u32, const S: u32> Engine
    for LinearFeedbackShift<W, BITS, K, Q, S>
{
    type Word = W;
    const MIN: u64 = 0;
    const MAX: u64 = ones(BITS) - 1;

    #[inline]
    fn new(seed: u64) -> Self {
        const { assert!(Q < K && S < K && 1 < K && K <= BITS && BITS <= W::WIDTH, "Q, S < K <= BITS must fit in a word") }
        Self(W::low_bits(seed))
    }

    #[inline]
    fn draw(&mut self) -> W {
        let x: u64 = self.0.into();
        let (kept, feedback) = (x & !ones(BITS - K) & Self::MAX, (x ^ (x << Q)) & Self::MAX);
        self.0 = W::low_bits((kept << S) ^ (feedback >> (K - S)));
        self.0
    }
}

impl<W: Word, const BITS: u32, const K: u32, const Q: u32, const S: u32> Default
    for LinearFeedbackShift<W, BITS, K, Q, S>
{
    #[inline]
    fn default() -> Self {
        Self::new(341)
    }
}

impl<W, const BITS: u32, const K: u32, const Q: u32, const S: u32> Sealed for LinearFeedbackShift<W, BITS, K, Q, S> {}
