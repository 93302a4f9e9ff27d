//! A call of each primitive on bytes, at any length. Inputs and results have formulas, so the policy makes and checks
//! them.

use crate::trial::Limit;
use scramjet::Result;
use scramjet::prelude::*;

pub const SEVERAL_TILES: usize = 20_003;

/// A prime, so that an index that wraps at a power of two finds another byte.
const PERIOD: usize = 251;

/// Bytes by their index.
#[derive(Clone, Copy)]
enum Pattern {
    /// The bytes below `PERIOD`, over and over.
    Cycle,
    /// The same, with another byte in the last place but one.
    Flawed,
    /// The cycle without its zeros, and then the zeros.
    Parted,
    /// The wrapping sums of the cycle.
    Sums,
    /// The cycle in order.
    Sorted,
    /// The upper bound of each byte of `Sorted`, modulo `PERIOD`.
    Bounds,
    /// A byte that no input has.
    Blank,
}

/// The sum of the first `len` bytes of the cycle.
fn sum(len: usize) -> usize {
    let triangle = |n: usize| n * n.saturating_sub(1) / 2;
    len / PERIOD * triangle(PERIOD) + triangle(len % PERIOD)
}

/// How many of the first `len` bytes of the cycle are below `byte`.
fn below(len: usize, byte: usize) -> usize {
    len / PERIOD * byte + byte.min(len % PERIOD)
}

fn sorted(len: usize, i: usize) -> usize {
    let (rounds, rest) = (len / PERIOD, len % PERIOD);
    if i < rest * (rounds + 1) { i / (rounds + 1) } else { (i - rest) / rounds }
}

/// A pattern that starts again at `restart`, which is a multiple of `PERIOD`.
#[derive(Clone, Copy)]
struct Formula {
    pattern: Pattern,
    restart: usize,
    len: usize,
}

impl CustomRange for Formula {
    type Value = u8;

    fn size(&self) -> Option<usize> {
        Some(self.len)
    }

    fn value(&self, i: usize) -> u8 {
        let (len, i) = if i < self.restart { (self.restart, i) } else { (self.len - self.restart, i - self.restart) };
        (match self.pattern {
            Pattern::Cycle => i % PERIOD,
            Pattern::Flawed => i % PERIOD + usize::from(i + 2 == len),
            Pattern::Parted => usize::from(i < len - below(len, 1)) * (i % (PERIOD - 1) + 1),
            Pattern::Sums => sum(i + 1),
            Pattern::Sorted => sorted(len, i),
            Pattern::Bounds => below(len, sorted(len, i) + 1) % PERIOD,
            Pattern::Blank => 255,
        }) as u8
    }
}

/// A pattern over all of a range, or over each of its two segments.
#[derive(Clone, Copy)]
enum Bytes {
    Whole(Pattern),
    Halves(Pattern),
}

use Bytes::{Halves, Whole};
use Pattern::*;

/// All the memory that a job needs but its scratch.
pub struct Data {
    len: usize,
    /// Where the second segment starts.
    half: usize,
    input: Vector<u8, Dynamic>,
    out: Vector<u8, Dynamic>,
    offsets: Vector<usize, Dynamic>,
    counts: Vector<usize, Dynamic>,
}

impl Data {
    pub fn new(on: &Auto, len: usize) -> Result<Self> {
        let half = len / 2 / PERIOD * PERIOD;
        let blank = || collect(on, custom(Formula { pattern: Blank, restart: 0, len }));
        let (offsets, counts) = (Vector::from_slice(on, &[0, half, len])?, Vector::with_capacity(on, PERIOD)?);
        Ok(Self { len, half, input: blank()?, out: blank()?, offsets, counts })
    }

    fn formula(&self, bytes: Bytes) -> Formula {
        match bytes {
            Whole(pattern) => Formula { pattern, restart: 0, len: self.len },
            Halves(pattern) => Formula { pattern, restart: self.half, len: self.len },
        }
    }
}

/// What a job leaves, besides what its call checks.
#[derive(Clone, Copy)]
enum Leaves {
    Nothing,
    InOutput(Bytes),
    InPlace(Bytes),
}

use Leaves::{InOutput, InPlace, Nothing};

pub struct Job {
    pub name: &'static str,
    given: Bytes,
    leaves: Leaves,
    pub call: fn(&Auto, &mut Data) -> Result<()>,
}

impl Job {
    pub fn limit(&self, len: usize) -> Limit {
        match (self.leaves, self.name) {
            (InPlace(_), _) => Limit::Sort(len),
            (_, "segmented_reduce, lazy") => Limit::Stream(size_of::<usize>() * len),
            // These have the bytes as two inputs.
            (_, "reduce_by_key" | "upper_bound_each" | "segmented_upper_bound") => Limit::Stream(2 * len),
            _ => Limit::Stream(len),
        }
    }

    pub fn prepare(&self, on: &Auto, data: &mut Data) -> Result<()> {
        copy(on, custom(data.formula(self.given)), &mut data.input)?;
        copy(on, custom(data.formula(Whole(Blank))), &mut data.out)
    }

    /// That the input is as it was prepared.
    pub fn check_intact(&self, on: &Auto, data: &Data) -> Result<()> {
        self.holds(on, &data.input, data.formula(self.given))
    }

    pub fn check_result(&self, on: &Auto, data: &Data) -> Result<()> {
        match self.leaves {
            Nothing => Ok(()),
            InOutput(bytes) => self.holds(on, &data.out, data.formula(bytes)),
            InPlace(bytes) => self.holds(on, &data.input, data.formula(bytes)),
        }
    }

    pub fn run(&self, on: &Auto, data: &mut Data) -> Result<()> {
        self.prepare(on, data)?;
        (self.call)(on, data)?;
        self.check_result(on, data)
    }

    fn holds(&self, on: &Auto, bytes: &Vector<u8, Dynamic>, formula: Formula) -> Result<()> {
        assert_eq!(mismatch(on, bytes, custom(formula))?, None, "{} of {} bytes", self.name, formula.len);
        Ok(())
    }
}

const fn job(name: &'static str, given: Bytes, leaves: Leaves, call: fn(&Auto, &mut Data) -> Result<()>) -> Job {
    Job { name, given, leaves, call }
}

fn is_set(byte: u8) -> bool {
    byte != 0
}

fn wrapped(position: usize) -> u8 {
    (position % PERIOD) as u8
}

fn partition_from(on: &Auto, input: impl Input<Dynamic, Item = u8>, out: ViewMut<u8, Dynamic>) -> Result<()> {
    let (len, zeros) = (out.len(), below(out.len(), 1));
    let (yes, no) = out.split_at(len - zeros);
    partition_copy(on, input, yes, no, is_set).map(|counts| assert_eq!(counts, (len - zeros, zeros)))
}

pub const JOBS: &[Job] = &[
    job("copy", Whole(Cycle), InOutput(Whole(Cycle)), |on, it| copy(on, &it.input, &mut it.out)),
    job("reduce", Whole(Cycle), Nothing, |on, it| {
        reduce(on, it.input.view().map(usize::from), 0, op::plus).map(|total| assert_eq!(total, sum(it.len)))
    }),
    job("mismatch", Whole(Flawed), Nothing, |on, it| {
        mismatch(on, &it.input, custom(it.formula(Whole(Cycle)))).map(|at| assert_eq!(at, Some(it.len - 2)))
    }),
    job("inclusive_scan", Whole(Cycle), InOutput(Whole(Sums)), |on, it| {
        inclusive_scan(on, &it.input, &mut it.out, u8::wrapping_add)
    }),
    job("copy_if", Whole(Sorted), InOutput(Whole(Sorted)), |on, it| {
        let zeros = below(it.len, 1);
        assert_eq!(copy_if(on, &it.input, it.out.slice_mut(zeros..), is_set)?, it.len - zeros);
        copy(on, it.input.slice(..zeros), &mut it.out)
    }),
    job("partition_copy", Whole(Cycle), InOutput(Whole(Parted)), |on, it| {
        partition_from(on, &it.input, it.out.view_mut())
    }),
    job("partition_copy, lazy", Whole(Blank), InOutput(Whole(Parted)), |on, it| {
        partition_from(on, custom(it.formula(Whole(Cycle))), it.out.view_mut())
    }),
    job("sort", Whole(Cycle), InPlace(Whole(Sorted)), |on, it| sort(on, &mut it.input)),
    job("sort_on", Whole(Cycle), InPlace(Whole(Sorted)), |on, it| sort_on(on, &mut it.input, |byte| byte)),
    job("sort_by", Whole(Cycle), InPlace(Whole(Sorted)), |on, it| sort_by(on, &mut it.input, |a, b| a < b)),
    job("merge", Halves(Sorted), InOutput(Whole(Sorted)), |on, it| {
        merge(on, it.input.slice(..it.half), it.input.slice(it.half..), &mut it.out)
    }),
    job("set_union", Whole(Sorted), InOutput(Whole(Sorted)), |on, it| {
        set_union(on, it.input.slice(it.len - it.len / 64..), &it.input, &mut it.out).map(|n| assert_eq!(n, it.len))
    }),
    job("reduce_by_key", Whole(Cycle), InOutput(Whole(Cycle)), |on, it| {
        reduce_by_key(on, &it.input, &it.input, discard(), &mut it.out, u8::wrapping_add).map(|n| assert_eq!(n, it.len))
    }),
    job("upper_bound_each", Whole(Sorted), InOutput(Whole(Bounds)), |on, it| {
        upper_bound_each(on, &it.input, &it.input, it.out.view_mut().map_write(wrapped))
    }),
    job("bincount", Whole(Cycle), Nothing, |on, it| {
        it.counts.clear();
        bincount(on, &it.input, it.counts.spare(), PERIOD)?;
        assert!(it.counts.to_vec()?.into_iter().eq((0..PERIOD).map(|x| below(it.len, x + 1) - below(it.len, x))));
        Ok(())
    }),
    job("run_length_encode, long runs", Whole(Sorted), Nothing, |on, it| {
        it.counts.clear();
        run_length_encode(on, &it.input, &mut it.out, it.counts.spare())?;
        let lengths = (0..PERIOD.min(it.len)).map(|x| below(it.len, x + 1) - below(it.len, x));
        assert!(it.counts.to_vec()?.into_iter().eq(lengths));
        Ok(())
    }),
    job("segmented_reduce, lazy", Whole(Blank), Nothing, |on, it| {
        it.counts.clear();
        let terms = custom(it.formula(Whole(Cycle))).map(usize::from);
        segmented_reduce(on, terms, &it.offsets, it.counts.spare(), 0, op::plus)?;
        assert_eq!(it.counts.to_vec()?, [sum(it.half), sum(it.len - it.half)]);
        Ok(())
    }),
    job("segmented_inclusive_scan", Whole(Cycle), InOutput(Halves(Sums)), |on, it| {
        segmented_inclusive_scan(on, &it.input, &it.offsets, &mut it.out, u8::wrapping_add)
    }),
    job("segmented_upper_bound", Halves(Sorted), InOutput(Halves(Bounds)), |on, it| {
        segmented_upper_bound(on, &it.input, &it.offsets, &it.input, &it.offsets, it.out.view_mut().map_write(wrapped))
    }),
    job("segmented_sort", Whole(Cycle), InPlace(Halves(Sorted)), |on, it| {
        segmented_sort(on, &mut it.input, &it.offsets)
    }),
];
