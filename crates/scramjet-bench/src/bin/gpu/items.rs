//! The main algorithms on items of 1, 8, 16 and 24 bytes.

use crate::bench::{Array, Bench, Case, LARGE, LARGE_FOR_SLOW, Outcome};
use anyhow::ensure;
use rayon::prelude::*;
use scramjet::prelude::*;
use scramjet::{Dynamic, Plain};
use scramjet_bench::input::bits;

macro_rules! cases {
    ($($T:ty, $name:literal, $n:expr;)*) => {
        &[
            $(
                Case { name: concat!("transform_", $name), large: $n, run: twice::<$T> },
                Case { name: concat!("reduce_", $name), large: $n, run: sum::<$T> },
                Case { name: concat!("inclusive_scan_", $name), large: $n, run: scan::<$T> },
                Case { name: concat!("copy_if_", $name), large: $n, run: low::<$T> },
                Case { name: concat!("merge_", $name), large: $n, run: merged::<$T> },
                Case {
                    name: concat!("stable_sort_cmp_", $name),
                    large: $n,
                    run: |bench| sorted::<$T>(bench, |on, items| sort_by(on, items, <$T>::less)),
                },
            )*
            Case { name: "sort_u8", large: LARGE, run: |bench| sorted::<u8>(bench, |on, items| sort(on, items)) },
            Case {
                name: "sort_u128",
                large: LARGE_FOR_SLOW,
                run: |bench| sorted::<u128>(bench, |on, items| sort(on, items)),
            },
        ]
    };
}

pub const CASES: &[Case] = cases! {
    u8, "u8", LARGE;
    u64, "u64", LARGE_FOR_SLOW;
    u128, "u128", LARGE_FOR_SLOW;
    Record, "struct24", LARGE_FOR_SLOW;
};

/// An item is made from 64 bits, and items have the order of those bits.
trait Item: Plain + Default + PartialEq + std::fmt::Debug {
    fn make(bits: u64) -> Self;
    /// Bits that make this item.
    fn bits(self) -> u64;
    fn plus(self, other: Self) -> Self;
    fn less(self, other: Self) -> bool;
}

macro_rules! integers {
    ($($T:ty: $make:expr, $bits:expr;)*) => {$(
        impl Item for $T {
            fn make(bits: u64) -> Self {
                $make(bits)
            }
            fn bits(self) -> u64 {
                $bits(self)
            }
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            fn less(self, other: Self) -> bool {
                self < other
            }
        }
    )*};
}

integers! {
    u8: |bits| (bits >> 56) as u8, |item| u64::from(item) << 56;
    u64: u64::from, u64::from;
    u128: |bits: u64| u128::from(bits) << 64 | u128::from(!bits), |item| (item >> 64) as u64;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Record {
    key: u64,
    a: u64,
    b: u64,
}

impl Item for Record {
    fn make(bits: u64) -> Self {
        Self { key: bits, a: !bits, b: bits >> 1 }
    }
    fn bits(self) -> u64 {
        self.key
    }
    fn plus(self, other: Self) -> Self {
        Self { key: self.key.plus(other.key), a: self.a.plus(other.a), b: self.b.plus(other.b) }
    }
    fn less(self, other: Self) -> bool {
        self.key < other.key
    }
}

fn random<T: Item>(len: usize) -> impl Source<Dynamic, Item = T> {
    tabulated(len, |i| T::make(bits(1, i)))
}

fn twice<T: Item>(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, mut out) = (collect(on, random::<T>(n))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| transform(on, &x, &mut out, |x| x.plus(x)))?;
    let (x, out) = (x.view(), out.view());
    bench.check_each("the result", n, move |i| out[i] == x[i].plus(x[i]))?;
    Ok((us, 2 * n * size_of::<T>()))
}

fn sum<T: Item>(&Bench { on, n, timer }: &Bench) -> Outcome {
    let x = collect(on, random::<T>(n))?;
    let (us, sum) = timer.time(|| reduce(on, &x, T::default(), T::plus))?;
    let exact = (0..n).into_par_iter().map(|i| T::make(bits(1, i))).reduce(T::default, T::plus);
    ensure!(sum == exact, "the result is {sum:?}, not {exact:?}");
    Ok((us, n * size_of::<T>()))
}

fn scan<T: Item>(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, mut out) = (collect(on, random::<T>(n))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| inclusive_scan(on, &x, &mut out, T::plus))?;
    let (x, out) = (x.view(), out.view());
    bench.check_each("the running sum", n, move |i| out[i] == if i > 0 { out[i - 1].plus(x[i]) } else { x[i] })?;
    Ok((us, 2 * n * size_of::<T>()))
}

fn low<T: Item>(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (x, mut out) = (collect(on, random::<T>(n))?, bench.zeros(n)?);
    let is_low = |x: T| x.less(T::make(1 << 63));
    let (us, count) = timer.time(|| copy_if(on, &x, &mut out, is_low))?;
    let (x, out) = (x.view(), out.view());
    bench.check_selection(n, count, move |i| is_low(x[i]), move |i, at| out[at] == x[i])?;
    Ok((us, (n + count) * size_of::<T>()))
}

fn merged<T: Item>(bench @ &Bench { on, n, timer }: &Bench) -> Outcome {
    let (half, step) = (n / 2, u64::MAX / (n - n / 2) as u64);
    let item = move |i: usize| {
        let (seed, i) = if i < half { (1, i) } else { (2, i - half) };
        T::make(i as u64 * step + bits(seed, i) % step)
    };
    let (x, mut out) = (collect(on, tabulated(n, item))?, bench.zeros(n)?);
    let (us, ()) = timer.time(|| merge_by(on, x.slice(..half), x.slice(half..), &mut out, T::less))?;
    check_order(bench, x.view(), &out)?;
    Ok((us, 2 * n * size_of::<T>()))
}

fn sorted<T: Item>(
    bench @ &Bench { on, n, timer }: &Bench,
    sort: impl Fn(&Auto, &mut Array<T>) -> scramjet::Result<()>,
) -> Outcome {
    let (x, mut out) = (collect(on, random::<T>(n))?, bench.zeros(n)?);
    let (us, ()) = timer.time_restored(&mut out, |out| copy(on, &x, out), |out| sort(on, out))?;
    check_order(bench, x.view(), &out)?;
    Ok((us, 2 * n * size_of::<T>()))
}

fn check_order<T: Item>(bench: &Bench, input: View<T, Dynamic>, out: &Array<T>) -> anyhow::Result<()> {
    let out = out.view();
    bench.check_each("an item", out.len(), move |i| out[i] == T::make(out[i].bits()))?;
    bench.check_sorted(input.map(T::bits), move |i| out[i].bits())
}
