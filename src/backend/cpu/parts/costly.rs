//! A few items that are costly to make. They are too few for chunks, so threads make them side by side and store them.
//!
//! A job then does with the stored items just what it would have done, so its result does not depend on the clock.

use super::*;
use std::hint::black_box;
use std::time::Instant;

/// More items than this have chunks enough.
const MOST_STORED_BYTES: usize = 512 << 10;
const MOST_STORED: usize = 1 << 16;
/// Finding a cut takes a few comparisons, so shorter pieces gain nothing.
const FEWEST_COMPARED: usize = 8;
/// The clock says little about a cheaper item.
const LEAST_NANOSECONDS: usize = 2000;
/// Less work than this does not pay for waking threads.
const LEAST_TOTAL_NANOSECONDS: usize = 1 << 18;

/// What has been evaluated of a range.
pub enum Made<T> {
    /// The first item, if it was timed.
    First(Option<T>),
    All(Memory<T>),
}

fn are_few(cores: Cores, len: usize, item_bytes: usize) -> bool {
    cores != Cores::One && (2..=MOST_STORED.min(MOST_STORED_BYTES / item_bytes.max(1))).contains(&len)
}

/// What the first of `len` steps gives, and its nanoseconds if such steps are worth sharing out.
fn timed<T>(len: usize, step: impl FnOnce() -> T) -> (T, Option<usize>) {
    let (began, first) = (Instant::now(), step());
    let cost = began.elapsed().as_nanos() as usize;
    let is_costly = cost >= LEAST_NANOSECONDS && cost.saturating_mul(len - 1) >= LEAST_TOTAL_NANOSECONDS;
    (first, is_costly.then_some(cost))
}

/// The most items for one thread, if there are few and a comparison of them proves costly.
///
/// This is for jobs whose result does not depend on where they are cut.
pub fn costly_grain(cores: Cores, len: usize, compare: &dyn Fn() -> bool) -> Option<usize> {
    // The first may only have been slow because its code or its items were not in memory.
    let is_slow = || timed(len, || black_box(compare())).1.is_some();
    (len > FEWEST_COMPARED && are_few(cores, len, 1) && is_slow() && is_slow())
        .then(|| len.div_ceil(2 * cores.threads()).max(FEWEST_COMPARED))
}

/// Times the first of `len` items if they are few and run closures, and makes all if that is slow.
///
/// # Safety
/// The indices are live.
pub unsafe fn make_if_costly<R: Read>(cores: Cores, len: usize, input: R, scratch: &mut CpuScratch) -> Made<R::Item> {
    // Lent scratch has no room to spare.
    if R::IS_PURE || !are_few(cores, len, size_of::<R::Item>()) || scratch.is_lent() {
        return Made::First(None);
    }
    // SAFETY: the caller's promise. Each item has a slot of its own.
    unsafe {
        let (first, cost) = timed(len, || input.get(0));
        let Some((cost, Ok(items))) = cost.map(|cost| (cost, scratch.columns::<Memory<R::Item>>(len))) else {
            return Made::First(Some(first));
        };
        items.put(0, first);
        parallel_for(cores, len - 1, cost, &move |some| {
            copy(input, some.start + 1..some.end + 1, items, some.start + 1)
        });
        Made::All(items)
    }
}

/// Returns from a job's `run` with `$job` of the stored `$items` if they are costly. Otherwise it is the first item, if
/// that has been made.
macro_rules! first_unless_costly {
    ($cores:ident, $scratch:ident, $len:expr, $input:expr, $Range:ty, |$items:pat_param| $job:expr) => {
        match parts::costly::make_if_costly($cores, $len, $input, $scratch) {
            // Stored items take no second copy of the job.
            parts::costly::Made::All($items) => {
                return if const { <$Range>::IS_PURE } { unreachable!() } else { $job.run($cores, $scratch) };
            }
            parts::costly::Made::First(first) => first,
        }
    };
}
pub(in crate::backend::cpu) use first_unless_costly;
