//! Times each case under several tunings of its main kernel, and checks that all give the same result.
//!
//! The arguments name the cases to run; by default, all. The first tuning of each is
//! the default; to try another, add it to its case below.

use anyhow::{Result, ensure};
use scramjet::__private::{Tuned, tuning};
use scramjet::Device;
use scramjet::prelude::*;
use scramjet_bench::input::{between, one_in};
use scramjet_bench::timing::Timer;

scramjet::kernels!();

const N: usize = 1 << 28;

type Array = Vector<u32, Device>;

/// Three arrays to read and three to write.
struct Arrays {
    on: Cuda,
    inputs: [Array; 3],
    outputs: [Array; 3],
}

fn random(seed: u64, low: i64, high: i64) -> impl Source<Device, Item = u32> {
    tabulated(N, move |i| between(seed, i, low, high) as u32)
}

impl Arrays {
    fn new(on: Cuda) -> Result<Self> {
        let zeros = || Vector::filled(&on, N, 0);
        Ok(Self { inputs: [zeros()?, zeros()?, zeros()?], outputs: [zeros()?, zeros()?, zeros()?], on })
    }

    fn fill_random(&mut self) -> Result<()> {
        for (seed, input) in (1..).zip(&mut self.inputs) {
            copy(&self.on, random(seed, 0, 1 << 32), input)?;
        }
        Ok(())
    }

    /// The first two inputs ascend, by gaps in `low..high`.
    fn fill_sorted(&mut self, low: i64, high: i64) -> Result<()> {
        for (seed, input) in (1..3).zip(&mut self.inputs) {
            copy(&self.on, random(seed, low, high), &mut *input)?;
            inclusive_scan_in_place(&self.on, input.slice_mut(..N / 2), u32::wrapping_add)?;
        }
        Ok(())
    }

    /// The first input is keys in runs of this mean length.
    fn fill_runs(&mut self, mean: u64) -> Result<()> {
        copy(&self.on, tabulated(N, move |i| one_in(4, i, mean) as u32), &mut self.inputs[0])?;
        Ok(inclusive_scan_in_place(&self.on, self.inputs[0].slice_mut(..), u32::wrapping_add)?)
    }

    fn restore(&mut self) -> scramjet::Result<()> {
        self.inputs.iter().zip(&mut self.outputs).try_for_each(|(input, output)| copy(&self.on, input, output))
    }

    fn checksum(&self) -> scramjet::Result<u32> {
        let [x, y, z] = &self.outputs;
        let mixed =
            zip((counting(0u32), x, y, z)).map(|(i, x, y, z)| (x ^ y.rotate_left(9) ^ z).wrapping_mul(2 * i + 1));
        reduce(&self.on, mixed, 0, u32::wrapping_add)
    }

    /// Prints the time of `call`. Its result and outputs must be as for the case's `first` tuning.
    fn time(
        &mut self,
        (case, tuning): (&str, &str),
        first: &mut Option<(usize, u32)>,
        call: &dyn Fn(&mut Self) -> scramjet::Result<usize>,
    ) -> Result<()> {
        let (us, result) = Timer::new(N, false).time_restored(self, Self::restore, call)?;
        let outcome = (result, self.checksum()?);
        ensure!(*first.get_or_insert(outcome) == outcome, "{case} gives another result under {tuning}");
        println!("{case}\t{tuning}\t{us:.1}");
        Ok(())
    }
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let mut arrays = Arrays::new(Cuda::new(0)?)?;

    /// A case, its tunings by their named parameters, and its call.
    macro_rules! case {
        ($name:literal, [$($parameters:tt),* $(,)?], |$on:ident, $inputs:pat_param, $outputs:pat_param| $call:expr) => {
            if wanted.is_empty() || wanted.iter().any(|name| name == $name) {
                fn call(on: &impl Policy<Space = Device>, inputs: &[Array; 3], outputs: &mut [Array; 3]) -> scramjet::Result<usize> {
                    let ($on, $inputs, $outputs) = (on, inputs, outputs);
                    $call
                }
                let mut first = None;
                $(arrays.time(($name, stringify!($parameters)), &mut first, &|arrays| {
                    tuning!(Trial $parameters);
                    call(&Tuned(arrays.on.clone(), Trial), &arrays.inputs, &mut arrays.outputs)
                })?;)*
            }
        };
    }

    arrays.fill_random()?;
    case!("saxpy", [
        { threads: 256, bytes_per_thread: 32, resident_blocks: 1 },
        { threads: 256, bytes_per_thread: 64, resident_blocks: 1 },
    ], |on, [a, b, _], [x, ..]| {
        transform(on, zip((a, b)), x, |(a, b)| a.wrapping_mul(3).wrapping_add(b)).map(|()| 0)
    });
    case!("reduce", [
        { threads: 256, bytes_per_thread: 128, resident_blocks: 4, run_bytes: 16 },
        { threads: 256, bytes_per_thread: 128, resident_blocks: 4, run_bytes: 32 },
    ], |on, [a, ..], _| {
        reduce(on, a, 0, u32::wrapping_add).map(|sum| sum as usize)
    });
    case!("min_element", [
        { threads: 256, bytes_per_thread: 128, resident_blocks: 4, run_bytes: 16 },
        { threads: 256, bytes_per_thread: 128, resident_blocks: 4, run_bytes: 32 },
    ], |on, [a, ..], _| {
        min_element(on, a.view().map(f32::from_bits)).map(|least| least.map_or(N, |(at, _)| at))
    });
    case!("mismatch", [
        { threads: 256, bytes_per_thread: 128, resident_blocks: 4 },
        { threads: 512, bytes_per_thread: 64, resident_blocks: 4 },
    ], |on, [a, _, _], [x, ..]| {
        mismatch(on, a, &*x).map(|at| at.unwrap_or(N))
    });
    case!("scan", [
        { threads: 256, bytes_per_thread: 112, resident_blocks: 3, prefetch_kib: 2048 },
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
    ], |on, [a, ..], [x, ..]| {
        inclusive_scan(on, a, x, u32::wrapping_add).map(|()| 0)
    });
    case!("copy_if", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
        { threads: 224, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
    ], |on, [a, ..], [x, ..]| {
        copy_if(on, a, x, |a| a & 1 == 1)
    });
    case!("copy_if_zip3", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
        { threads: 256, bytes_per_thread: 144, resident_blocks: 3, prefetch_kib: 2048 },
    ], |on, [a, b, c], [x, y, z]| {
        copy_if(on, zip((a, b, c)), zip((x, y, z)), |row| row.0 & 1 == 1)
    });
    case!("gather", [
        { threads: 512, bytes_per_thread: 256, resident_blocks: 1, windows_per_round: 2 },
        { threads: 512, bytes_per_thread: 256, resident_blocks: 1, windows_per_round: 1 },
    ], |on, [a, b, _], [x, ..]| {
        gather(on, a.slice(..N / 4).map(|a| a >> 6), b.slice(..N / 4), x.slice_mut(..N / 4)).map(|()| 0)
    });
    case!("sort", [
        { threads: 256, bytes_per_thread: 256, resident_blocks: 2, look_back_tiles: 4 },
        { threads: 256, bytes_per_thread: 128, resident_blocks: 2, look_back_tiles: 4 },
    ], |on, _, [x, ..]| sort(on, x).map(|()| 0));
    case!("sort_by_key", [
        { threads: 256, bytes_per_thread: 256, resident_blocks: 2, look_back_tiles: 4 },
        { threads: 384, bytes_per_thread: 192, resident_blocks: 2, look_back_tiles: 4 },
    ], |on, _, [x, y, _]| sort_by_key(on, x, y).map(|()| 0));
    case!("sort_by", [
        { threads: 256, bytes_per_thread: 100, resident_blocks: 5 },
        { threads: 256, bytes_per_thread: 124, resident_blocks: 4 },
    ], |on, _, [x, ..]| {
        sort_by(on, x.slice_mut(..N / 4), |a, b| a < b).map(|()| 0)
    });

    arrays.fill_runs(4)?;
    case!("scan_by_key", [
        { threads: 256, bytes_per_thread: 112, resident_blocks: 3, prefetch_kib: 2048 },
        { threads: 224, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
    ], |on, [a, b, _], [x, ..]| {
        inclusive_scan_by_key(on, a, b, x, u32::wrapping_add).map(|()| 0)
    });
    case!("unique_by_key", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4, prefetch_kib: 2048 },
        { threads: 256, bytes_per_thread: 128, resident_blocks: 3, prefetch_kib: 2048 },
    ], |on, [a, b, _], [x, y, _]| {
        unique_by_key_copy(on, a, b, x, y)
    });

    arrays.fill_runs(16)?;
    case!("reduce_by_key", [
        { threads: 160, bytes_per_thread: 192, resident_blocks: 3, prefetch_kib: 4096, run_bytes: 32 },
        { threads: 192, bytes_per_thread: 128, resident_blocks: 4, prefetch_kib: 2048, run_bytes: 32 },
    ], |on, [a, b, _], [x, y, _]| {
        reduce_by_key(on, a, b, x, y, u32::wrapping_add)
    });

    arrays.fill_sorted(0, 32)?;
    case!("merge", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 5 },
        { threads: 256, bytes_per_thread: 124, resident_blocks: 4 },
    ], |on, [a, b, _], [x, ..]| {
        merge(on, a.slice(..N / 2), b.slice(..N / 2), x).map(|()| 0)
    });
    case!("merge_by_key", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 5 },
        { threads: 256, bytes_per_thread: 120, resident_blocks: 4 },
    ], |on, [a, b, c], [x, y, _]| {
        merge_by_key(on, a.slice(..N / 2), b.slice(..N / 2), c.slice(..N / 2), c.slice(N / 2..), x, y).map(|()| 0)
    });

    arrays.fill_sorted(1, 4)?;
    case!("set_difference", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4 },
        { threads: 224, bytes_per_thread: 104, resident_blocks: 4 },
    ], |on, [a, b, _], [x, ..]| {
        set_difference(on, a.slice(..N / 2), b.slice(..N / 2), x)
    });
    case!("set_difference_zip", [
        { threads: 256, bytes_per_thread: 96, resident_blocks: 4 },
        { threads: 192, bytes_per_thread: 128, resident_blocks: 4 },
    ], |on, [a, b, c], [x, y, _]| {
        let (left, right) = (zip((a, c)).take(N / 2), zip((b, constant(0))).take(N / 2));
        set_difference_by(on, left, right, zip((x, y)), |a, b| a.0 < b.0)
    });
    Ok(())
}
