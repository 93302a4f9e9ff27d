//! The primitives on the CPU, one in each file. What they are built from is in [`parts`].
//!
//! Generic code is compiled again for each closure in the user's crate, so it is only the inner loops. Whatever decides
//! which thread runs which loop reaches them through `dyn`.

mod expand;
mod find;
mod flat_select;
mod fold;
mod for_each;
mod gather;
mod group;
mod histogram;
mod judged;
mod launch;
mod least;
mod merge;
mod merge_sort;
mod partition;
mod parts;
mod radix_sort;
mod reduce;
mod reduce_by_key;
mod scan;
mod search;
mod segmented;
mod segmented_sort;
mod select;
mod set_operation;
mod shortened;
mod surveyed;
#[cfg(test)]
mod tests;
mod three_way;

pub use parts::scratch::CpuScratch;

use crate::base::threads::{self, StealScope};
use crate::base::{Error, Result};
use crate::primitive::Job;
use core::hint::select_unpredictable;
use core::ops::Range;
use parts::costly::first_unless_costly;
use parts::parallel_for::parallel_for;
use parts::prefetch::Stretches;
use parts::scratch::bytes_for;
use scramjet_kernels::Plain;
use scramjet_kernels::integer::Integer;
use scramjet_kernels::range::{Memory, Read, Write, Zip};

/// A closure that folds two items into one.
trait BinaryOp<T>: Fn(T, T) -> T + Plain {}
impl<T, F: Fn(T, T) -> T + Plain> BinaryOp<T> for F {}

/// A closure that compares two items, for their order or for equality.
trait Compare<A, B = A>: Fn(A, B) -> bool + Plain {}
impl<A, B, F: Fn(A, B) -> bool + Plain> Compare<A, B> for F {}

/// The threads that a job may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cores {
    /// The calling thread.
    One,
    /// The calling thread, with the help of a rayon pool: see [`threads`].
    All,
    /// The same, as a [`join`](Self::join) passes them on to its two halves.
    Joined,
}

impl Cores {
    fn threads(self) -> usize {
        match self {
            Self::One => 1,
            Self::All | Self::Joined => threads::count(),
        }
    }

    /// These cores if `worth_sharing`, and otherwise the calling thread.
    fn only_if(self, worth_sharing: bool) -> Self {
        if worth_sharing { self } else { Self::One }
    }

    /// Calls `a` and `b`, each with the cores for the work within it.
    fn join<A: Send, B: Send>(self, a: impl FnOnce(Self) -> A + Send, b: impl FnOnce(Self) -> B + Send) -> (A, B) {
        match self {
            Self::One => (a(self), b(self)),
            Self::All => threads::join(StealScope::Own, || a(Self::Joined), || b(Self::Joined)),
            Self::Joined => threads::join(StealScope::Parents, || a(self), || b(self)),
        }
    }

    fn each<T: Send>(self, tasks: &mut [T], f: impl Fn(&mut T) + Sync + Send) {
        match self {
            Self::One => tasks.iter_mut().for_each(f),
            Self::All | Self::Joined => threads::each(tasks, f),
        }
    }
}

/// The `k`-th piece of `whole`, when it is cut into pieces of `size`. That piece exists.
#[inline]
fn piece(whole: Range<usize>, size: usize, k: usize) -> Range<usize> {
    let start = whole.start + k * size;
    start..start + size.min(whole.end - start)
}

/// Copies the items at `indices` of `from` to `to`, from `first` on.
///
/// # Safety
/// Those indices are live on both sides, and the ones written are this thread's alone.
#[inline]
unsafe fn copy<R: Read, W: Write<Item = R::Item>>(from: R, indices: Range<usize>, to: W, first: usize) {
    for k in 0..indices.len() {
        // SAFETY: the caller's promise.
        unsafe { to.put(first + k, from.get(indices.start + k)) }
    }
}

/// A job as CPU code.
///
/// # Safety
/// `run` touches only the indices that the job names. If it succeeds, it has written all that the job says it writes.
pub unsafe trait OnCpu: Job {
    /// Runs the job to its end, with all its buffers in `scratch`.
    ///
    /// Only what divides the work among threads is on the heap: lists of tasks, and the radix sort's counts for each.
    ///
    /// # Safety
    /// The conditions of the job hold.
    unsafe fn run(self, cores: Cores, scratch: &mut CpuScratch) -> Result<Self::Output>;
}

/// A job whose need for scratch is known before it runs.
pub trait ScratchBytes: OnCpu {
    /// Enough scratch for up to `len` items, however many threads there are and however zips divide an item.
    fn scratch_bytes(len: usize) -> usize;
}
