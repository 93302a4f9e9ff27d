//! The timer, and the rows that it prints.

use anyhow::{Result, ensure};
use std::fmt::Debug;
use std::hint::black_box;
use std::time::Instant;

/// The first line of the output.
pub const HEADER: &str = "case\timpl\tn\tmedian_us\tmin_bytes\tGB/s";

/// How often a call is made.
#[derive(Clone, Copy)]
pub struct Timer {
    warm_ups: usize,
    repetitions: usize,
}

impl Timer {
    /// For calls on `n` items. With `once`, each is made a single time, which is enough to check it.
    pub fn new(n: usize, once: bool) -> Self {
        let (warm_ups, repetitions) = match n {
            _ if once => (0, 1),
            ..=0x1000 => (3, 101),
            0x1001..=0x40_0000 => (3, 31),
            _ => (3, 11),
        };
        Self { warm_ups, repetitions }
    }

    /// For whole programs, which take much longer than a call.
    pub fn for_programs(once: bool) -> Self {
        if once { Self { warm_ups: 0, repetitions: 1 } } else { Self { warm_ups: 2, repetitions: 9 } }
    }

    /// For calls that take a good part of a second.
    pub fn for_long_calls() -> Self {
        Self { warm_ups: 1, repetitions: 3 }
    }

    /// The median microseconds of `call`, and the result that it gave every time.
    pub fn time<R: PartialEq + Debug>(self, mut call: impl FnMut() -> scramjet::Result<R>) -> Result<(f64, R)> {
        self.time_restored(&mut (), |()| Ok(()), |()| call())
    }

    /// As [`time`](Self::time), for a call that changes its `data`. Before each, `restore` runs untimed.
    pub fn time_restored<D, R: PartialEq + Debug>(
        self,
        data: &mut D,
        restore: impl Fn(&mut D) -> scramjet::Result<()>,
        mut call: impl FnMut(&mut D) -> scramjet::Result<R>,
    ) -> Result<(f64, R)> {
        let (mut times, mut results) = (Vec::new(), Vec::new());
        for _ in 0..self.warm_ups + self.repetitions {
            restore(data)?;
            let began = Instant::now();
            let result = black_box(call(black_box(data)));
            times.push(began.elapsed().as_secs_f64() * 1e6);
            results.push(result?);
        }
        let result = results.swap_remove(0);
        ensure!(results.iter().all(|other| *other == result), "the same call gave {result:?} and also {results:?}");
        let times = &mut times[self.warm_ups..];
        times.sort_by(f64::total_cmp);
        Ok((times[times.len() / 2], result))
    }
}

/// Prints one row. `min_bytes` is every needed input read once and every output written once.
pub fn print_row(case: &str, implementation: &str, n: usize, median_us: f64, min_bytes: usize) {
    println!("{case}\t{implementation}\t{n}\t{median_us:.2}\t{min_bytes}\t{:.1}", min_bytes as f64 / median_us / 1e3);
}
