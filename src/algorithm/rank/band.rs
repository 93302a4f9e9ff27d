//! Radix selection: each count of one digit narrows the keys that may have a rank.

use crate::range::Range;
use crate::range::sealed::Readable;
use crate::{Error, Key, Plain, Policy, Result, Vector, checked};
use scramjet_kernels::order::RADIX;
use std::cmp::Ordering;

/// The digits that a band can tell keys apart by. A sort does the rest.
const MOST_DIGITS: usize = 16;
/// Sorting this many items costs less than another pass, however short.
const ALWAYS_FEW: usize = 4096;

/// The keys that have some leading digits.
#[derive(Clone, Copy)]
pub struct Band {
    prefix: u128,
    mask: u128,
    /// How many keys come before them.
    pub before: usize,
    /// How many there are.
    pub len: usize,
    /// Whether they have all digits in common.
    pub ties: bool,
}

impl Band {
    /// A band that holds the key of this rank, which exists. It has [`few`] keys, unless they share too many digits.
    #[track_caller]
    pub fn around<K: Key>(on: &impl Policy, keys: impl Readable<Item = K>, rank: usize) -> Result<Self> {
        let (len, digits) = (keys.try_len()?, K::DIGITS.min(MOST_DIGITS));
        let mut band = Self { prefix: 0, mask: 0, before: 0, len, ties: K::DIGITS == 0 };
        for place in (0..digits).rev() {
            if band.len <= few(len) {
                break;
            }
            let digit_in_band = band.digit_inside(place + K::DIGITS - digits);
            let (digit, before, len) = bin_of_rank(on, Range::map(&keys, digit_in_band), rank - band.before)?;
            band = Self {
                prefix: band.prefix | (digit as u128) << (8 * place),
                mask: band.mask | 0xff << (8 * place),
                before: band.before + before,
                len,
                ties: place == 0 && digits == K::DIGITS,
            };
        }
        Ok(band)
    }

    /// Whether a key comes before the band, lies in it or comes after it.
    #[inline]
    pub fn side<K: Key>(&self, key: K) -> Ordering {
        let places = K::DIGITS.saturating_sub(MOST_DIGITS)..K::DIGITS;
        // With the width as a constant, short keys take no 128-bit arithmetic.
        let (leading, width) = places
            .rev()
            .fold((0, 0), |(bits, width), place| (bits << 8 | u128::from(K::digit(key, place)), width << 8 | 0xff));
        (leading & self.mask).cmp(&(self.prefix & width))
    }

    fn digit_inside<K: Key>(self, place: usize) -> impl Fn(K) -> usize + Plain {
        move |key| if self.side(key).is_eq() { K::digit(key, place).into() } else { RADIX }
    }
}

/// How many of `len` items are few enough to sort.
pub fn few(len: usize) -> usize {
    len.div_ceil(RADIX).max(ALWAYS_FEW)
}

/// Counts the numbers below [`RADIX`]. Gives the one of this rank, how many are less, and how many are equal.
#[track_caller]
pub fn bin_of_rank(on: &impl Policy, bins: impl Readable<Item = usize>, rank: usize) -> Result<(usize, usize, usize)> {
    let mut counts = Vector::with_capacity(on, RADIX)?;
    checked::histogram(on, bins, counts.spare(), RADIX)?;
    let mut before = 0;
    for (bin, count) in counts.to_vec()?.into_iter().enumerate() {
        if rank - before < count {
            return Ok((bin, before, count));
        }
        before += count;
    }
    Err(Error::UnsteadyKey {})
}
