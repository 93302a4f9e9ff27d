//! Runs random expressions on a device, and compares every bit with the host's result.
//!
//! The build script writes them. To try others, set `SCRAMJET_FUZZ_SEED` and `SCRAMJET_FUZZ_COUNT` for the build.

mod values;

use fastrand::Rng;
use scramjet::{Result, prelude::*};
use values::{Number, Row};

scramjet::kernels!();

/// Gives how many expressions it has tried, and a report for each that differed.
type Check = fn(&Cuda) -> Result<(usize, Vec<String>)>;

mod expressions {
    #![allow(warnings, clippy::all, reason = "it is random code")]
    use super::{Check, Row, closures, operator};

    /// The float, or one certain NaN if it is any.
    macro_rules! settle {
        ($float:expr) => {
            match $float {
                float if float.is_nan() => super::Settled::NAN,
                float => float,
            }
        };
    }
    include!(concat!(env!("OUT_DIR"), "/expressions.rs"));
}

trait Settled {
    const NAN: Self;
}

impl Settled for f32 {
    const NAN: Self = f32::NAN;
}

impl Settled for f64 {
    const NAN: Self = f64::NAN;
}

/// More than one tile of each kernel, so that its code for full tiles runs, and for the rest too.
fn rows() -> usize {
    if std::env::var_os("SCRAMJET_TEST_SMALL").is_some() { 300 } else { 2100 }
}

/// Checks `closure(which, row)` for each of `sources`.
fn closures<T: Number>(
    on: &Cuda,
    sources: &[&str],
    closure: impl Fn(usize, Row) -> (T, u64) + Copy + Send + Sync,
) -> Result<(usize, Vec<String>)> {
    let rng = &mut Rng::with_seed(expressions::SEED);
    let rows = Vec::from_iter((0..rows()).map(|_| Row::draw(rng)));
    let (stored, mut results) = (Vector::from_slice(on, &rows)?, Vector::with_capacity(on, rows.len())?);
    let mut reports = Vec::new();
    for (which, source) in sources.iter().enumerate() {
        results.clear();
        transform(on, &stored, results.spare(), move |row| closure(which, row))?;
        let bits = |(result, witness): (T, u64)| (result.bits(), witness);
        let mut pairs = rows.iter().zip(results.to_vec()?).map(|(row, found)| (row, found, closure(which, *row)));
        if let Some((row, found, wanted)) = pairs.find(|&(_, found, wanted)| bits(found) != bits(wanted)) {
            let (found, wanted) = ((found, bits(found)), (wanted, bits(wanted)));
            reports.push(format!("{source}\n  gave {found:x?}, not {wanted:x?}\n  on {row:x?}"));
        }
    }
    Ok((sources.len(), reports))
}

/// Checks a reduction and a scan of mapped items.
///
/// A random operator is not associative, so the host's result is that of `Sim`, which applies it in the same order.
fn operator<T: Number>(
    on: &Cuda,
    source: &str,
    map: impl Fn(T) -> T + Copy + Send + Sync,
    op: impl Fn(T, T) -> T + Copy + Send + Sync,
) -> Result<(usize, Vec<String>)> {
    fn folds<P: Policy, T: Number>(
        on: &P,
        items: &[T],
        map: impl Fn(T) -> T + Copy + Send + Sync,
        op: impl Fn(T, T) -> T + Copy + Send + Sync,
    ) -> Result<Vec<u128>> {
        let (stored, mut sums) = (Vector::from_slice(on, items)?, Vector::with_capacity(on, items.len())?);
        inclusive_scan(on, stored.view().map(map), sums.spare(), op)?;
        let total = reduce(on, stored.view().map(map), items[0], op)?;
        Ok(sums.to_vec()?.into_iter().chain([total]).map(T::bits).collect())
    }

    let rng = &mut Rng::with_seed(expressions::SEED);
    // The longest has full tiles, and is short enough for a reduction's grid to be the same on any device.
    for len in (1..40).chain([257, rows(), 40_000 / size_of::<T>()]) {
        let items = Vec::from_iter((0..len).map(|_| T::draw(rng)));
        let (found, wanted) = (folds(on, &items, map, op)?, folds(&Sim::new(), &items, map, op)?);
        if let Some(at) = (0..=len).find(|&at| found[at] != wanted[at]) {
            let (found, wanted, first) = (found[at], wanted[at], &items[..len.min(8)]);
            return Ok((
                1,
                vec![format!("{source}\n  gave {found:x}, not {wanted:x}, at {at} of {len} items: {first:x?}")],
            ));
        }
    }
    Ok((1, Vec::new()))
}

fn check_all(checks: &[Check]) -> Result<()> {
    let (on, seed) = (&Cuda::new(0)?, expressions::SEED);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    // racecheck loses track of kernels that several threads launch at once.
    let threads = if std::env::var_os("SCRAMJET_TEST_TURNS").is_some() { 1 } else { threads };
    let outcomes = std::thread::scope(|scope| {
        let share = |first| checks.iter().skip(first).step_by(threads).map(|check| check(on)).collect::<Vec<_>>();
        let running = Vec::from_iter((0..threads).map(|first| scope.spawn(move || share(first))));
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect::<Result<Vec<_>>>()
    })?;
    let tried: usize = outcomes.iter().map(|(tried, _)| tried).sum();
    let mut reports = Vec::from_iter(outcomes.into_iter().flat_map(|(_, reports)| reports));
    reports.sort_by_key(String::len);
    println!("seed {seed}: {} of {tried} expressions differ from the host", reports.len());
    assert!(tried > 0 && reports.is_empty(), "the shortest first:\n{}", reports.join("\n"));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn closures_agree_with_the_host() -> Result<()> {
    check_all(expressions::CLOSURES)
}

#[test]
#[ignore = "needs a GPU"]
fn operators_agree_with_the_host() -> Result<()> {
    check_all(expressions::OPERATORS)
}

/// One expression for each fault of the assembler or of LLVM that is known.
#[test]
#[ignore = "needs a GPU"]
fn known_faults_are_avoided() -> Result<()> {
    macro_rules! checks {
        ($(|$row:ident| $expression:expr,)*) => {
            &[$(|on| closures(on, &[stringify!($expression)], |_, $row: Row| $expression)),*]
        };
    }
    check_all(checks![
        |row| (row.i32[0].wrapping_neg().max(row.i32[1].wrapping_neg()).max(row.i32[2].wrapping_neg()), 0),
        |row| (row.i32[0].wrapping_abs(), u64::from(row.i32[0].wrapping_abs() < 0)),
        |row| (i32::from(row.i16[0].wrapping_neg()), u64::from(row.i16[1].max(row.i16[2]) == 0)),
        |row| ((-row.f32[0]).to_bits(), row.f64[0].abs().to_bits()),
        |row| ((f64::from(row.i32[0]) + 0.3).to_bits() as u32, 0),
        |row| {
            let wraps = row.i16[2].overflowing_sub(row.i16[0]).1;
            (f32::from_bits(wraps.into()).trunc(), wraps.into())
        },
        |row| (Some(row.f32[0].abs().sqrt()).filter(|root| !root.is_nan()).unwrap_or(f32::NAN), 0),
    ])
}
