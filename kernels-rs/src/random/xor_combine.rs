//! The engine that mixes two others.

use super::LinearFeedbackShift;
use super::engine::{Bits, Engine, Sealed, draw_from_zero, ones};

/// Gives `(a << SHIFT_A) ^ (b << SHIFT_B)`, for a word of each of two engines, counted from its least.
///
/// The engines have the same type of word, and both get the seed. `SHIFT_A` is at least `SHIFT_B`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "thrust::xor_combine_engine", alias = "xor_combine_engine")]
pub struct XorCombine<A, const SHIFT_A: u32, B, const SHIFT_B: u32>(A, B);

/// L'Ecuyer's three combined Tausworthe engines. Seeds below 16 silence one or more of them, as in Thrust.
#[doc(alias = "thrust::taus88", alias = "taus88")]
pub type Taus88 = XorCombine<
    LinearFeedbackShift<u32, 32, 31, 13, 12>,
    0,
    XorCombine<LinearFeedbackShift<u32, 32, 29, 2, 4>, 0, LinearFeedbackShift<u32, 32, 28, 3, 17>, 0>,
    0,
>;

impl<A: Engine, const SHIFT_A: u32, B: Engine<Word = A::Word>, const SHIFT_B: u32> XorCombine<A, SHIFT_A, B, SHIFT_B> {
    /// An engine that goes on from where these two are.
    #[inline]
    pub fn from_bases(a: A, b: B) -> Self {
        const { assert!(SHIFT_B <= SHIFT_A && SHIFT_A < A::Word::WIDTH, "SHIFT_B <= SHIFT_A < a word") }
        Self(a, b)
    }

    /// The two engines.
    #[inline]
    pub fn bases(&self) -> (&A, &B) {
        (&self.0, &self.1)
    }
}

impl<A: Engine, const SHIFT_A: u32, B: Engine<Word = A::Word>, const SHIFT_B: u32> Engine
    for XorCombine<A, SHIFT_A, B, SHIFT_B>
{
    type Word = A::Word;
    const MIN: u64 = 0;
    const MAX: u64 = {
        let (a, b) = (span::<A>(SHIFT_A), span::<B>(SHIFT_B));
        (greatest(a, b, SHIFT_A - SHIFT_B) << SHIFT_B) & ones(A::Word::WIDTH)
    };

    #[inline]
    fn new(seed: u64) -> Self {
        Self::from_bases(A::new(seed), B::new(seed))
    }

    #[inline]
    fn draw(&mut self) -> A::Word {
        Bits::low_bits((draw_from_zero(&mut self.0) << SHIFT_A) ^ (draw_from_zero(&mut self.1) << SHIFT_B))
    }

    #[inline]
    fn discard(&mut self, n: u64) {
        self.0.discard(n);
        self.1.discard(n);
    }
}

/// The greatest word of an engine, counted from its least, that a shift leaves whole.
const fn span<E: Engine>(shift: u32) -> u64 {
    let (span, room) = (E::MAX - E::MIN, ones(E::Word::WIDTH - shift));
    if span < room { span } else { room }
}

/// What Thrust takes for the greatest `(x << shift) ^ y`, with `x` up to `a` and `y` up to `b`.
const fn greatest(a: u64, b: u64, shift: u32) -> u64 {
    let shifted = a << shift;
    if a == 0 || b >> shift == 0 {
        return shifted + b;
    }
    let (small, large) = if shifted < b { (shifted, b) } else { (b, shifted) };
    let (top, below) = (1 << small.ilog2(), ones(small.ilog2()));
    if large & top != 0 { large | below } else { (large & !below) | top | (b & below) }
}

impl<A: Engine, const SHIFT_A: u32, B: Engine<Word = A::Word>, const SHIFT_B: u32> Default
    for XorCombine<A, SHIFT_A, B, SHIFT_B>
{
    #[inline]
    fn default() -> Self {
        Self::from_bases(A::default(), B::default())
    }
}

impl<A, const SHIFT_A: u32, B, const SHIFT_B: u32> Sealed for XorCombine<A, SHIFT_A, B, SHIFT_B> {}
