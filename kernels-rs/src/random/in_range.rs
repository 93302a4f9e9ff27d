//! An unbiased integer in a range, by rejection.

use super::Engine;
use super::engine::{bits_per_word, draw_from_zero, ones};
use core::ops::{Bound, RangeBounds};

/// Each try succeeds at least half of the time, so only an engine that is stuck uses up this many.
const MOST_TRIES: usize = 128;

/// A primitive integer, which [`Engine::draw_in`] can give. This trait is sealed.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Discrete: Ranks {}

/// The workings of [`Discrete`]. The rank of an integer is how many of its type are less.
trait Ranks: Copy {
    const LAST_RANK: u128;
    fn rank_of(integer: Self) -> u128;
    fn from_rank(rank: u128) -> Self;
}

macro_rules! discrete {
    ($($T:ty)*) => {$(
        impl Discrete for $T {}
        impl Ranks for $T {
            const LAST_RANK: u128 = Self::MAX.abs_diff(Self::MIN) as u128;
            #[inline]
            fn rank_of(integer: Self) -> u128 {
                integer.abs_diff(Self::MIN) as u128
            }
            #[inline]
            fn from_rank(rank: u128) -> Self {
                Self::MIN.wrapping_add(rank as Self)
            }
        }
    )*};
}
discrete!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// [`Engine::draw_in`]. It draws as many bits as the width of the range has, until they give a number within it.
#[inline]
#[track_caller]
pub(super) fn draw_in<T: Discrete>(engine: &mut impl Engine, range: impl RangeBounds<T>) -> T {
    let Some((first, last)) = ranks(range) else { panic!("cannot draw an integer from an empty range") };
    let greatest = last - first;
    let mut offsets = (0..MOST_TRIES).map(|_| high_bits(engine, u128::BITS - greatest.leading_zeros()));
    T::from_rank(first + offsets.find(|&offset| offset <= greatest).unwrap_or(0))
}

/// The ranks of the first and the last integer of a range, unless it is empty.
#[inline]
fn ranks<T: Discrete>(range: impl RangeBounds<T>) -> Option<(u128, u128)> {
    let first = match range.start_bound() {
        Bound::Included(&first) => T::rank_of(first),
        Bound::Excluded(&before) => T::rank_of(before).checked_add(1)?,
        Bound::Unbounded => 0,
    };
    let last = match range.end_bound() {
        Bound::Included(&last) => T::rank_of(last),
        Bound::Excluded(&end) => T::rank_of(end).checked_sub(1)?,
        Bound::Unbounded => T::LAST_RANK,
    };
    (first <= last).then_some((first, last))
}

/// A uniform number of `wanted` bits. They come from the top of each word, since the low bits of a linear congruential
/// engine can have a period as short as 2.
#[inline]
fn high_bits<E: Engine>(engine: &mut E, mut wanted: u32) -> u128 {
    // Each value of `each` bits stands for `share` words. The words that are left over are rejected.
    let each = const { bits_per_word::<E>() };
    let share = const { (((E::MAX - E::MIN) as u128 + 1) >> bits_per_word::<E>()) as u64 }.max(1);
    let mut bits = 0;
    while wanted > 0 {
        let mut values = (0..MOST_TRIES).map(|_| draw_from_zero(engine) / share);
        let (value, used) = (values.find(|&value| value <= ones(each)).unwrap_or(0), each.min(wanted));
        bits = bits << used | u128::from(value >> (each - used));
        wanted -= used;
    }
    bits
}
