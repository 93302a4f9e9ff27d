//! The engine that throws most of another's words away.

use super::engine::{Engine, Sealed};
use super::{Ranlux24Base, Ranlux48Base};

/// Gives the first `USED` of every `BLOCK` words of another engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "thrust::discard_block_engine", alias = "discard_block_engine")]
pub struct DiscardBlock<E, const BLOCK: u64, const USED: u64> {
    base: E,
    /// How many words of this block are still to be given.
    left: u64,
}

/// Lüscher's RANLUX, with 24 bits.
#[doc(alias = "thrust::ranlux24", alias = "ranlux24")]
pub type Ranlux24 = DiscardBlock<Ranlux24Base, 223, 23>;

/// Lüscher's RANLUX, with 48 bits.
#[doc(alias = "thrust::ranlux48", alias = "ranlux48")]
pub type Ranlux48 = DiscardBlock<Ranlux48Base, 389, 11>;

impl<E: Engine, const BLOCK: u64, const USED: u64> DiscardBlock<E, BLOCK, USED> {
    /// An engine whose first block starts where `base` is.
    #[inline]
    pub fn from_base(base: E) -> Self {
        const { assert!(0 < USED && USED <= BLOCK, "0 < USED <= BLOCK") }
        Self { base, left: USED }
    }

    /// The other engine.
    #[inline]
    pub fn base(&self) -> &E {
        &self.base
    }

    /// Claims up to `n` words that follow one another in the base, and gives their number.
    #[inline]
    fn claim(&mut self, n: u64) -> u64 {
        if self.left == 0 {
            self.base.discard(BLOCK - USED);
            self.left = USED;
        }
        let claimed = n.min(self.left);
        self.left -= claimed;
        claimed
    }
}

impl<E: Engine, const BLOCK: u64, const USED: u64> Engine for DiscardBlock<E, BLOCK, USED> {
    type Word = E::Word;
    const MIN: u64 = E::MIN;
    const MAX: u64 = E::MAX;

    #[inline]
    fn new(seed: u64) -> Self {
        Self::from_base(E::new(seed))
    }

    #[inline]
    fn draw(&mut self) -> E::Word {
        self.claim(1);
        self.base.draw()
    }

    #[inline]
    fn discard(&mut self, mut n: u64) {
        while n > 0 {
            let claimed = self.claim(n);
            self.base.discard(claimed);
            n -= claimed;
        }
    }
}

impl<E: Engine, const BLOCK: u64, const USED: u64> Default for DiscardBlock<E, BLOCK, USED> {
    #[inline]
    fn default() -> Self {
        Self::from_base(E::default())
    }
}

impl<E, const BLOCK: u64, const USED: u64> Sealed for DiscardBlock<E, BLOCK, USED> {}
