//! How a sort finds the key of an item.

use super::{Key, Ordered, hash};
use crate::Plain;

/// A way to get a key from a `T`.
pub trait KeyOf<T>: Plain {
    /// The key.
    type Key: Key;
    /// Whether no user code is involved, so that an item's key never changes. If not, sorts guard against a change.
    const STEADY: bool;
    /// Whether items whose keys tie cannot be told apart.
    const TIES_ARE_IDENTICAL: bool = false;

    /// The key of `item`.
    fn key_of(&self, item: T) -> Self::Key;
}

/// The item is its own key.
#[derive(Clone, Copy)]
pub struct Whole;

impl<T: Ordered> KeyOf<T> for Whole {
    type Key = T::Key;
    const STEADY: bool = T::STEADY.0;
    const TIES_ARE_IDENTICAL: bool = T::STEADY.0 && T::TIES_ARE_IDENTICAL;

    #[inline]
    fn key_of(&self, item: T) -> T::Key {
        item.key()
    }
}

/// The key is the first of a pair.
#[derive(Clone, Copy)]
pub struct ByFirst;

impl<K: Ordered, V> KeyOf<(K, V)> for ByFirst {
    type Key = K::Key;
    const STEADY: bool = K::STEADY.0;

    #[inline]
    fn key_of(&self, item: (K, V)) -> K::Key {
        item.0.key()
    }
}

/// The key is what a function says.
#[derive(Clone, Copy)]
pub struct ByFunction<F>(pub F);

impl<T, K: Ordered, F: Fn(T) -> K + Plain> KeyOf<T> for ByFunction<F> {
    type Key = K::Key;
    const STEADY: bool = false;

    #[inline]
    fn key_of(&self, item: T) -> K::Key {
        self.0(item).key()
    }
}

/// The key is the hash, with this seed, of the first of a pair.
#[derive(Clone, Copy)]
pub struct ByHash(pub u64);

impl<K: Key, V> KeyOf<(K, V)> for ByHash {
    type Key = u32;
    const STEADY: bool = K::STEADY.0;

    #[inline]
    fn key_of(&self, item: (K, V)) -> u32 {
        hash(item.0, self.0)
    }
}
