//! Keys made of other keys. The first part is the most significant.

use super::{Digits, Key, Ordered, Steady};
use core::cmp::Reverse;

impl<T: Ordered> Ordered for Reverse<T> {
    type Key = Reverse<T::Key>;
    const STEADY: Steady = T::STEADY;
    const TIES_ARE_IDENTICAL: bool = T::TIES_ARE_IDENTICAL;

    #[inline]
    fn key(self) -> Self::Key {
        Reverse(self.0.key())
    }
}

impl<K: Key> Key for Reverse<K> {}

impl<K: Key> Digits for Reverse<K> {
    const DIGITS: usize = K::DIGITS;

    #[inline]
    fn digit(key: Self, index: usize) -> u8 {
        !K::digit(key.0, index)
    }
    #[inline]
    fn leading(key: Self) -> u128 {
        K::leading(key.0) ^ const { super::greatest_leading::<K>() }
    }
    #[inline]
    fn precedes(a: Self, b: Self) -> bool {
        K::precedes(b.0, a.0)
    }
    #[inline]
    fn ties(a: Self, b: Self) -> bool {
        K::ties(a.0, b.0)
    }
    #[inline]
    fn absorb(state: u64, key: Self) -> u64 {
        K::absorb(state, key.0)
    }
}

/// Looks through the parts of a key, most significant first, for the one that holds a digit.
struct Seek {
    index: usize,
    digits_left: usize,
    digit: u8,
}

impl Seek {
    #[inline]
    fn visit<K: Key>(&mut self, part: K) {
        self.digits_left -= K::DIGITS;
        let index = self.index.wrapping_sub(self.digits_left);
        if index < K::DIGITS {
            self.digit = K::digit(part, index);
        }
    }
}

/// A comparison of parts, most significant first, without branches.
struct Compare {
    precedes: bool,
    ties: bool,
}

impl Compare {
    const START: Self = Self { precedes: false, ties: true };

    #[inline]
    fn then<K: Key>(self, a: K, b: K) -> Self {
        Self { precedes: self.precedes | (self.ties & K::precedes(a, b)), ties: self.ties & K::ties(a, b) }
    }
}

impl<T: Ordered, const N: usize> Ordered for [T; N] {
    type Key = [T::Key; N];
    const STEADY: Steady = T::STEADY;
    const TIES_ARE_IDENTICAL: bool = T::TIES_ARE_IDENTICAL;

    #[inline]
    fn key(self) -> Self::Key {
        core::array::from_fn(|k| self[k].key())
    }
}

impl<K: Key, const N: usize> Key for [K; N] {}

impl<K: Key, const N: usize> Digits for [K; N] {
    const DIGITS: usize = N * K::DIGITS;

    #[inline]
    fn digit(key: Self, index: usize) -> u8 {
        // A visit to every part, since an index that is not a constant would move the key out of registers.
        let mut seek = Seek { index, digits_left: Self::DIGITS, digit: 0 };
        key.iter().for_each(|&part| seek.visit(part));
        seek.digit
    }
    #[inline]
    fn precedes(a: Self, b: Self) -> bool {
        (0..N).fold(Compare::START, |so_far, k| so_far.then(a[k], b[k])).precedes
    }
    #[inline]
    fn ties(a: Self, b: Self) -> bool {
        (0..N).fold(Compare::START, |so_far, k| so_far.then(a[k], b[k])).ties
    }
    #[inline]
    fn absorb(state: u64, key: Self) -> u64 {
        (0..N).fold(state, |state, k| K::absorb(state, key[k]))
    }
}

macro_rules! tuple {
    ($($T:ident $c:tt),*) => {
        impl<$($T: Ordered),*> Ordered for ($($T,)*) {
            type Key = ($($T::Key,)*);
            const STEADY: Steady = Steady(true $(&& $T::STEADY.0)*);
            const TIES_ARE_IDENTICAL: bool = true $(&& $T::TIES_ARE_IDENTICAL)*;

            #[inline]
            #[allow(clippy::unused_unit)]
            fn key(self) -> Self::Key {
                ($(self.$c.key(),)*)
            }
        }

        impl<$($T: Key),*> Key for ($($T,)*) {}

        #[allow(unused_variables, unused_mut)]
        impl<$($T: Key),*> Digits for ($($T,)*) {
            const DIGITS: usize = 0 $(+ $T::DIGITS)*;

            #[inline]
            fn digit(key: Self, index: usize) -> u8 {
                let mut seek = Seek { index, digits_left: Self::DIGITS, digit: 0 };
                $(seek.visit(key.$c);)*
                seek.digit
            }
            #[inline]
            fn precedes(a: Self, b: Self) -> bool {
                Compare::START$(.then(a.$c, b.$c))*.precedes
            }
            #[inline]
            fn ties(a: Self, b: Self) -> bool {
                Compare::START$(.then(a.$c, b.$c))*.ties
            }
            #[inline]
            fn absorb(mut state: u64, key: Self) -> u64 {
                $(state = $T::absorb(state, key.$c);)*
                state
            }
        }
    };
}
tuple!();
crate::for_each_tuple!(tuple);
