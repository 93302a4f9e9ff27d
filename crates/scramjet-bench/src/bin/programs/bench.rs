//! What a program is given, and the inputs that several share.

use scramjet::Result;
use scramjet::prelude::*;
use scramjet_bench::input::bits;
use scramjet_bench::timing::Timer;
use std::fmt::{Debug, Display};

pub type Array<T> = Vector<T, Dynamic>;
pub type Slice<'a, T> = View<'a, T, Dynamic>;

/// The median microseconds of a program, and the checksum that every run gave.
pub type Outcome = anyhow::Result<(f64, String)>;

/// One program at one size.
pub struct Bench<'a> {
    pub on: &'a Auto,
    /// A power of two.
    pub n: usize,
    pub timer: Timer,
}

/// The columns that both TPC-H queries read.
pub struct LineItems {
    pub date: Array<u32>,
    pub quantity: Array<u32>,
    pub price: Array<u32>,
    pub discount: Array<u32>,
}

/// A bijection that keeps only 0 in place. It makes sparse keys of dense ones.
#[inline]
pub fn scramble(x: u32) -> u32 {
    let x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    let x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}

impl Bench<'_> {
    /// Times `program`, which gives a checksum of its result.
    pub fn time<T: PartialEq + Debug + Display>(&self, program: impl FnMut() -> Result<T>) -> Outcome {
        self.timer.time(program).map(|(median_us, checksum)| (median_us, checksum.to_string()))
    }

    /// The side of a square of `n` items, if `n` is a square. Otherwise the items fill two such squares.
    pub fn side(&self) -> usize {
        1 << (self.n.ilog2() / 2)
    }

    /// `n` numbers below `limit`.
    pub fn column(&self, seed: u64, limit: usize) -> Result<Array<u32>> {
        collect(self.on, tabulated(self.n, move |i| (bits(seed, i) % limit as u64) as u32))
    }

    /// `n` keys, drawn from the scrambles of `1..=distinct`.
    pub fn sparse_keys(&self, seed: u64, distinct: usize) -> Result<Array<u32>> {
        collect(self.on, self.column(seed, distinct)?.view().map(|id| scramble(id + 1)))
    }

    pub fn line_items(&self) -> Result<LineItems> {
        Ok(LineItems {
            date: self.column(10, 2557)?,
            quantity: self.column(11, 50)?,
            price: self.column(12, 100_000)?,
            discount: self.column(13, 11)?,
        })
    }
}
