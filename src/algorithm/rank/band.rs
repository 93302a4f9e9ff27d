//! Radix selection: each count of one digit narrows the keys that may have a rank.

use crate::base::combinator::first_of_pair;
use crate::checked::{self, Carried, CarriedView, WithRows};
use crate::range::sealed::Readable;
use crate::range::{Range, chunks, tabulated, zip};
use crate::{Key, Plain, Policy, Result, Vector};
use scramjet_kernels::fault::{Fault, KernelFault};
use scramjet_kernels::order::{RADIX, greatest_leading, hash};
use std::cmp::Ordering;

/// The digits that a band can tell keys apart by. A sort does the rest.
const MOST_DIGITS: usize = 16;
/// Sorting this many items costs less than another pass, however short.
const ALWAYS_FEW: usize = 4096;

/// A sample has about this many keys before a rank that is to be guessed, and the guess is its key of the later rank. That
/// is too early a few times in a million.
const SAMPLED_RANKS: (usize, usize) = (64, 104);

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
    /// Keys from this index on are not among them.
    pub end: usize,
}

pub type CarriedBand<S> = Carried<WithRows<Band>, S>;
pub type BandView<'a> = CarriedView<'a, WithRows<Band>>;

impl Band {
    /// A band that holds the key of this rank, which exists. It has [`few`] keys, unless they share too many digits.
    ///
    /// If they tie and `ends_early`, the index is one more digit, so that only the first ties are in it.
    #[track_caller]
    pub fn around<P: Policy, K: Key>(
        on: &P,
        keys: impl Readable<Item = K>,
        rank: usize,
        ends_early: bool,
    ) -> Result<CarriedBand<P::Space>> {
        let (len, digits) = (keys.try_len()?, K::DIGITS.min(MOST_DIGITS));
        let all = Self { prefix: 0, mask: 0, before: 0, len, ties: K::DIGITS == 0, end: len }.to_count(len);
        // Only the host can make room for the keys that share all of their first digits.
        let is_on_the_host = all.rows == 0 || digits < K::DIGITS;
        let mut band = if is_on_the_host { Carried::on_the_host(all) } else { Carried::new(on, all)? };
        let is_done = |band: &CarriedBand<P::Space>| band.known().is_some_and(|known| known.rows == 0);
        for place in (0..digits).rev() {
            if is_done(&band) {
                return Ok(band);
            }
            let bins = Range::map(&keys, digit_inside(band.view(), place));
            let counts = checked::histogram_counted(on, (bins, band.count()), RADIX)?;
            band.update(on, &counts, by_digit((rank, len), place, place == 0 && digits == K::DIGITS))?;
        }
        if ends_early && digits == K::DIGITS && !is_done(&band) {
            let bins = (&keys).enumerate().map(stretch_inside(band.view(), stretch_shift(len)));
            let counts = checked::histogram_counted(on, (bins, band.count()), RADIX)?;
            band.update(on, &counts, by_stretch(rank, stretch_shift(len)))?;
        }
        Ok(band)
    }

    /// A band of one key that most likely has from `count` to 2.5 times `count` keys up to it, if a sample can tell.
    /// Those numbers are not filled in.
    #[track_caller]
    pub fn guessed<P: Policy, K: Key>(
        on: &P,
        keys: impl Readable<Item = K> + Plain,
        count: usize,
    ) -> Result<Option<CarriedBand<P::Space>>> {
        let (stride, rank) = (count.div_ceil(SAMPLED_RANKS.0), SAMPLED_RANKS.1);
        let samples = keys.try_len()? / stride;
        let indices = tabulated(samples, somewhere_in(stride));
        let (sample, mut least) = (zip((keys.permute(indices), indices)), Vector::with_capacity(on, rank)?);
        if samples < 2 * rank
            || !checked::least(on, (&sample, &chunks(samples)), &mut least.spare(), rank, first_of_pair)?
        {
            return Ok(None);
        }
        let none = Self { prefix: 0, mask: 0, before: 0, len: 0, ties: true, end: 0 }.to_count(0);
        Carried::stored(on, least.slice(rank - 1..).map(up_to), none).map(Some)
    }

    /// The band, and how many of all `len` keys must be counted again: none if it has few.
    #[inline]
    fn to_count(self, len: usize) -> WithRows<Self> {
        WithRows { rows: if self.len > few(len) { len } else { 0 }, value: self }
    }

    /// Whether a key comes before the band, lies in it or comes after it.
    #[inline]
    pub fn side<K: Key>(&self, key: K) -> Ordering {
        // With the width as a constant, short keys take no 128-bit arithmetic.
        (K::leading(key) & self.mask).cmp(&(self.prefix & const { greatest_leading::<K>() }))
    }
}

/// How many of `len` items are few enough to sort.
#[inline]
pub fn few(len: usize) -> usize {
    len.div_ceil(RADIX).max(ALWAYS_FEW)
}

/// The logarithm of the length of a stretch, such that `len` items have no more stretches than a digit has values.
pub fn stretch_shift(len: usize) -> u32 {
    len.div_ceil(RADIX).next_power_of_two().ilog2()
}

/// The band that ends with the key at an index.
fn up_to<K: Key>((key, index): (K, usize)) -> WithRows<Band> {
    Band { prefix: K::leading(key), mask: u128::MAX, before: 0, len: 0, ties: true, end: index + 1 }.to_count(0)
}

/// An index in each stretch of `stride`. They are irregular, so that a pattern in the keys does not mislead the sample.
#[inline]
fn somewhere_in(stride: usize) -> impl Fn(usize) -> usize + Plain {
    move |stretch| stretch * stride + hash(stretch, 0) as usize % stride
}

/// The `place` counts among the leading digits.
fn digit_inside<K: Key>(band: BandView, place: usize) -> impl Fn(K) -> usize + Plain {
    move |key| {
        let (leading, shift) = (K::leading(key), 8 * place as u32);
        let digit =
            if K::DIGITS <= 4 { (leading as u32).wrapping_shr(shift) as u8 } else { leading.wrapping_shr(shift) as u8 };
        if band.get().value.side(key).is_eq() { digit.into() } else { RADIX }
    }
}

fn stretch_inside<K: Key>(band: BandView, shift: u32) -> impl Fn((usize, K)) -> usize + Plain {
    move |(i, key)| if band.get().value.side(key).is_eq() { i >> shift } else { RADIX }
}

/// Narrows a band to the digit at `place` that has a rank among `len` keys. Its keys then tie if that `is_last`.
#[inline]
fn by_digit(
    (rank, len): (usize, usize),
    place: usize,
    is_last: bool,
) -> impl Fn(WithRows<Band>, &[usize]) -> Result<WithRows<Band>, Fault> + Plain {
    narrowing(rank, move |band, (digit, before, count)| {
        let (prefix, mask) = (band.prefix | (digit as u128) << (8 * place), band.mask | 0xff << (8 * place));
        Band { prefix, mask, before: band.before + before, len: count, ties: is_last, end: len }.to_count(len)
    })
}

/// Ends a band of ties after the stretch that has a rank.
#[inline]
fn by_stretch(rank: usize, shift: u32) -> impl Fn(WithRows<Band>, &[usize]) -> Result<WithRows<Band>, Fault> + Plain {
    narrowing(rank, move |band, (stretch, before, count)| {
        let value = Band { len: before + count, end: (stretch + 1).saturating_mul(1 << shift), ..band };
        WithRows { rows: 0, value }
    })
}

/// If the keys were counted, gives `narrow` the bin that has the rank, how many are in bins before it, and its count.
fn narrowing(
    rank: usize,
    narrow: impl Fn(Band, (usize, usize, usize)) -> WithRows<Band> + Plain,
) -> impl Fn(WithRows<Band>, &[usize]) -> Result<WithRows<Band>, Fault> + Plain {
    move |old @ WithRows { rows, value: band }, counts| {
        if rows == 0 {
            return Ok(old);
        }
        let mut before = 0;
        for (bin, &count) in counts.iter().enumerate() {
            if rank - band.before - before < count {
                return Ok(narrow(band, (bin, before, count)));
            }
            before += count;
        }
        Err(Fault::of(KernelFault::UnsteadyKey))
    }
}
