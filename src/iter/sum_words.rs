//! Sums of integers as 32-bit words, which is what a GPU can add atomically in shared memory.

use super::arithmetic::Arithmetic;
use scramjet_kernels::aggregate::Aggregate;
use std::array::from_fn;
use std::convert::identity;
use std::num::Wrapping;

/// Addition, as the aggregate of a group.
#[derive(Clone, Copy)]
pub struct Sum;

impl<V: Arithmetic> Aggregate<V> for Sum {
    const COMMUTES: bool = true;
    const WORDS: usize = V::WORDS;

    #[inline]
    fn fold(self, a: V, b: V) -> V {
        V::plus(a, b)
    }

    #[inline]
    fn add_words(value: V, add: impl Fn(usize, u32) -> u32) {
        V::add_words(value, &mut 0, &add);
    }

    #[inline]
    fn from_words(word: impl Fn(usize) -> u32) -> V {
        V::from_words(&mut 0, &word)
    }
}

/// As the items of [`Aggregate`] of these names. The words of a value start at `*next`, which is moved past them.
pub(crate) trait Words: Sized {
    const WORDS: usize = 0;

    fn add_words(_value: Self, _next: &mut usize, _add: &impl Fn(usize, u32) -> u32) {
        unreachable!("only integers of 32 or 64 bits have words")
    }

    fn from_words(_next: &mut usize, _word: &impl Fn(usize) -> u32) -> Self {
        unreachable!("only integers of 32 or 64 bits have words")
    }
}

macro_rules! without_words {
    ($($T:ty),*) => {$(
        impl Words for $T {}
    )*};
}
without_words!(u8, u16, u128, i8, i16, i128, f32, f64);
without_words!(Wrapping<u8>, Wrapping<u16>, Wrapping<u128>, Wrapping<i8>, Wrapping<i16>, Wrapping<i128>);

macro_rules! integer {
    ($T:ty, $Bare:ty, $wrap:expr, |$value:ident| $bare:expr) => {
        impl Words for $T {
            const WORDS: usize = size_of::<Self>() / size_of::<u32>();

            #[inline]
            fn add_words($value: Self, next: &mut usize, add: &impl Fn(usize, u32) -> u32) {
                let (low, high) = ($bare as u32, ($bare as u64 >> u32::BITS) as u32);
                let old_low = add(*next, low);
                let carried = high.wrapping_add(old_low.overflowing_add(low).1.into());
                let old_high = if Self::WORDS == 2 && carried != 0 { add(*next + 1, carried) } else { 0 };
                // This overflows when the last word does, and so panics in a build that checks for that.
                _ = $wrap(joined(old_low, old_high) as $Bare) + $value;
                *next += Self::WORDS;
            }

            #[inline]
            fn from_words(next: &mut usize, word: &impl Fn(usize) -> u32) -> Self {
                let bits = joined(word(*next), if Self::WORDS == 2 { word(*next + 1) } else { 0 });
                *next += Self::WORDS;
                $wrap(bits as $Bare)
            }
        }
    };
}

macro_rules! integers {
    ($($T:ty)*) => {$(
        integer!($T, $T, identity, |value| value);
        integer!(Wrapping<$T>, $T, Wrapping, |value| value.0);
    )*};
}
integers!(u32 u64 usize i32 i64 isize);

#[inline]
fn joined(low: u32, high: u32) -> u64 {
    u64::from(high) << u32::BITS | u64::from(low)
}

impl<T: Words, const N: usize> Words for [T; N] {
    const WORDS: usize = N * T::WORDS;

    #[inline]
    fn add_words(values: Self, next: &mut usize, add: &impl Fn(usize, u32) -> u32) {
        values.into_iter().for_each(|value| T::add_words(value, next, add));
    }

    #[inline]
    fn from_words(next: &mut usize, word: &impl Fn(usize) -> u32) -> Self {
        from_fn(|_| T::from_words(next, word))
    }
}

macro_rules! tuple {
    ($($T:ident $c:tt),+) => {
        impl<$($T: Words),+> Words for ($($T,)+) {
            const WORDS: usize = if $($T::WORDS > 0)&&+ { 0 $(+ $T::WORDS)+ } else { 0 };

            #[inline]
            fn add_words(values: Self, next: &mut usize, add: &impl Fn(usize, u32) -> u32) {
                $($T::add_words(values.$c, next, add);)+
            }

            #[inline]
            fn from_words(next: &mut usize, word: &impl Fn(usize) -> u32) -> Self {
                ($($T::from_words(next, word),)+)
            }
        }
    };
}
scramjet_kernels::for_each_tuple!(tuple);
