//! How the values of a group are folded. The more is known of an operator, the faster a block can apply it.

use crate::{Operator, Plain};

/// An associative operator, and what else is known of it.
pub trait Aggregate<V>: Plain {
    /// Whether the values may be folded in any fixed order.
    const COMMUTES: bool;
    /// If it sums integers, the number of 32-bit words that hold such a sum, which starts as zeros. Otherwise 0.
    const WORDS: usize = 0;

    /// The fold of two values.
    fn fold(self, a: V, b: V) -> V;

    /// Adds a value to a sum in [`WORDS`](Self::WORDS) words, while other threads do the same.
    ///
    /// `add(k, bits)` is an atomic, wrapping addition to word `k`, which gives the old word.
    fn add_words(_value: V, _add: impl Fn(usize, u32) -> u32) {
        unreachable!("only a sum of integers has words")
    }

    /// The sum that the words hold.
    fn from_words(_word: impl Fn(usize) -> u32) -> V {
        unreachable!("only a sum of integers has words")
    }
}

/// An operator that gets the values in order.
#[derive(Clone, Copy)]
pub struct InOrder<F>(pub F);

impl<V, F: Operator<V>> Aggregate<V> for InOrder<F> {
    const COMMUTES: bool = false;

    #[inline]
    fn fold(self, a: V, b: V) -> V {
        (self.0)(a, b)
    }
}

/// An operator that commutes.
#[derive(Clone, Copy)]
pub struct InAnyOrder<F>(pub F);

impl<V, F: Operator<V>> Aggregate<V> for InAnyOrder<F> {
    const COMMUTES: bool = true;

    #[inline]
    fn fold(self, a: V, b: V) -> V {
        (self.0)(a, b)
    }
}

/// The aggregate as a closure.
pub fn operator<V>(aggregate: impl Aggregate<V>) -> impl Fn(V, V) -> V + Plain {
    move |a, b| aggregate.fold(a, b)
}
