//! What a case is, and how it gets its arrays.

use scramjet::prelude::*;
use scramjet::{Dynamic, Plain, Result, op};
use scramjet_bench::input::{between, bits, one_in, unit};
use scramjet_bench::timing::Timer;

/// The large size of most cases.
pub const LARGE: usize = 1 << 28;
/// The large size of the slow ones.
pub const LARGE_FOR_SLOW: usize = 1 << 26;

pub type Array<T> = Vector<T, Dynamic>;
pub type Slice<'a, T> = View<'a, T, Dynamic>;

/// The median microseconds of a call whose result was right, and the least bytes that it had to move.
pub type Outcome = anyhow::Result<(f64, usize)>;

pub struct Case {
    pub name: &'static str,
    pub large: usize,
    pub run: fn(&Bench) -> Outcome,
}

#[cfg(feature = "breadth")]
impl Case {
    pub const fn slow(name: &'static str, run: fn(&Bench) -> Outcome) -> Self {
        Self { name, large: LARGE_FOR_SLOW, run }
    }
}

/// One case at one size.
pub struct Bench<'a> {
    pub on: &'a Auto,
    pub n: usize,
    pub timer: Timer,
}

/// An item type of 32 bits.
pub trait Word: Ordered + PartialOrd + Default + std::ops::Add<Output = Self> {
    fn from_low_bits(bits: u64) -> Self;
    fn to_bits(self) -> u32;
}

macro_rules! words {
    ($($T:ty),*) => {$(
        impl Word for $T {
            fn from_low_bits(bits: u64) -> Self {
                bits as Self
            }
            fn to_bits(self) -> u32 {
                u32::from_ne_bytes(self.to_ne_bytes())
            }
        }
    )*};
}
words!(i32, u32);

/// `len` numbers in `low..high`, as a lazy range.
pub fn numbers<T: Word>(len: usize, seed: u64, low: i64, high: i64) -> impl Source<Dynamic, Item = T> {
    tabulated(len, move |i| T::from_low_bits(between(seed, i, low, high) as u64))
}

/// `len` words of random bits, as a lazy range.
pub fn words<T: Word>(len: usize, seed: u64) -> impl Source<Dynamic, Item = T> {
    numbers(len, seed, 0, 1 << 32)
}

/// `len` times 64 random bits, as a lazy range.
pub fn long_words(len: usize, seed: u64) -> impl Source<Dynamic, Item = u64> {
    tabulated(len, move |i| bits(seed, i))
}

impl Bench<'_> {
    pub fn zeros<T: Plain + Default>(&self, len: usize) -> Result<Array<T>> {
        Vector::filled(self.on, len, T::default())
    }

    pub fn units(&self, seed: u64) -> Result<Array<f32>> {
        collect(self.on, tabulated(self.n, move |i| unit(seed, i)))
    }

    /// The offsets of segments of `len` items, of which the last may be shorter.
    #[cfg(feature = "breadth")]
    pub fn multiples(&self, len: usize) -> Result<Array<u32>> {
        let n = self.n;
        collect(self.on, tabulated(n.div_ceil(len) + 1, move |i| n.min(i * len) as u32))
    }

    /// The running sum of gaps in `low..high`.
    pub fn ascending<T: Word>(&self, len: usize, seed: u64, low: i64, high: i64) -> Result<Array<T>> {
        self.running_sum(collect(self.on, numbers(len, seed, low, high))?)
    }

    /// Keys in runs whose mean length is `mean`.
    pub fn runs(&self, seed: u64, mean: u64) -> Result<Array<i32>> {
        self.running_sum(collect(self.on, tabulated(self.n, move |i| one_in(seed, i, mean)))?)
    }

    pub fn running_sum<T: Word>(&self, terms: Array<T>) -> Result<Array<T>> {
        let mut sums = self.zeros(terms.len())?;
        inclusive_scan(self.on, &terms, &mut sums, op::plus)?;
        Ok(sums)
    }
}
