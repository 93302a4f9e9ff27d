//! Folds that may take the items in any order.

use super::*;
use crate::discard;

/// The most floats that are added one after another. Those sums are then added in pairs.
const LONGEST_ROUNDED_RUN: usize = 128;

impl<P: Policy, S: Stage> Iter<'_, P, S> {
    /// The sum of the items. Floats are added in pairs under every policy, so a long sum keeps its precision.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(1..=4).sum()?, 10);
    /// assert_eq!(Seq.iter(constant(1.0f32)).take(20_000_000).sum()?, 20_000_000.0);
    /// assert_eq!(Par.iter(&[1.5, 2.5]).map(|x| (x, 1)).sum()?, (4.0, 2));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn sum<T: Arithmetic>(self) -> Result<T>
    where
        S: Stage<Item = T>,
    {
        let terms = self.stage.prepare(self.on)?;
        checked::fold(self.on, terms.rows(), (T::ZERO, longest_run_of::<T>()), add_row, T::plus)
    }

    /// The product of the items.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(1..=4).product()?, 24);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn product<T: Arithmetic>(self) -> Result<T>
    where
        S: Stage<Item = T>,
    {
        self.fold(T::ONE, T::times, T::times)
    }

    /// The number of items. Where no step can drop one, it is known without a pass, and no `map` runs.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..10).filter(|x| x % 3 == 0).count()?, 4);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn count(self) -> Result<usize> {
        let ready = self.stage.prepare(self.on)?;
        count_of(self.on, ready.rows(), ready.keeps_all())
    }

    /// Adds the items to copies of `init` with `step`, and makes one of those with `merge`.
    ///
    /// It is for accumulators that are larger than an item. The items are dealt out in any order, but always the
    /// same for one policy, device and length. Merging with `init` must change nothing. For an operator that needs
    /// the order, use [`reduce`](Self::reduce).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let widen = |(low, high): (u32, u32), x: u32| (low.min(x), high.max(x));
    /// let merge = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
    /// assert_eq!(Par.iter(&[4, 9, 2]).fold((u32::MAX, 0), widen, merge)?, (2, 9));
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn fold<A: Plain>(
        self,
        init: A,
        step: impl Fn(A, S::Item) -> A + Plain,
        merge: impl Fn(A, A) -> A + Plain,
    ) -> Result<A> {
        self.fold_in_place(init, replacing(step), merge)
    }

    /// As [`fold`](Self::fold), with a `step` that changes the accumulator.
    ///
    /// Use it where a step changes a small part of a large accumulator, such as one item of an array. Passed by value,
    /// all of that would be copied at each step.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let tally = |counts: &mut [u32; 3], x: usize| counts[x % 3] += 1;
    /// let merge = |a: [u32; 3], b: [u32; 3]| std::array::from_fn(|k| a[k] + b[k]);
    /// assert_eq!(Par.iter(0..10).fold_in_place([0; 3], tally, merge)?, [4, 3, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn fold_in_place<A: Plain>(
        self,
        init: A,
        step: impl Fn(&mut A, S::Item) + Plain,
        merge: impl Fn(A, A) -> A + Plain,
    ) -> Result<A> {
        checked::fold(self.on, self.stage.prepare(self.on)?.rows(), (init, usize::MAX), skipping(step), merge)
    }

    /// Calls `f` on each item, in any order and on any thread.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut seen = Vector::filled(&Par, 4, 0u32)?;
    /// let slots = seen.atomic_view();
    /// Par.iter(0..9).filter(|x| x > 3).for_each(move |x| _ = slots.fetch_add(x % 4, 1))?;
    /// assert_eq!(seen.to_vec()?, [2, 1, 1, 1]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[scramjet_macros::algorithm]
    pub fn for_each(self, f: impl Fn(S::Item) + Plain) -> Result<()> {
        fn calling<T>(f: impl Fn(T) + Plain) -> impl Fn(&mut (), T) + Plain {
            move |(), item| f(item)
        }
        #[inline]
        fn neither((): (), (): ()) {}
        if const { S::WOULD_WAIT } {
            // A fold's threads take as many rows as there turn out to be.
            return self.fold_rows_into(((), usize::MAX), (skipping(calling(f)), neither), discard());
        }
        let ready = self.stage.prepare(self.on)?;
        let calls = ready.rows().map(map::if_kept(f));
        calls.try_len()?;
        checked::for_each(self.on, Flow::new(calls, discard()))
    }
}

/// The number of rows that are kept.
#[track_caller]
pub(super) fn count_of<T: Plain>(
    on: &impl Policy,
    rows: impl Readable<Item = Flagged<T>>,
    keeps_all: bool,
) -> Result<usize> {
    if keeps_all { rows.try_len() } else { checked::fold(on, rows, (0, usize::MAX), counted, usize::wrapping_add) }
}

pub(super) fn longest_run_of<T: Arithmetic>() -> usize {
    if T::ROUNDS { LONGEST_ROUNDED_RUN } else { usize::MAX }
}

pub(super) fn counted<T: Plain>(count: &mut usize, row: Flagged<T>) {
    *count = count.wrapping_add(row.is_kept().into());
}

pub(super) fn replacing<A: Plain, T>(step: impl Fn(A, T) -> A + Plain) -> impl Fn(&mut A, T) + Plain {
    move |so_far, item| *so_far = step(*so_far, item)
}

pub(super) fn skipping<A, T: Plain>(step: impl Fn(&mut A, T) + Plain) -> impl Fn(&mut A, Flagged<T>) + Plain {
    move |so_far, row| {
        if let Some(item) = row.kept() {
            step(so_far, item);
        }
    }
}

/// A dropped row counts as zero, so the loop has no branch and vectorises.
pub(super) fn add_row<T: Arithmetic>(sum: &mut T, row: Flagged<T>) {
    *sum = T::plus(*sum, row.kept().unwrap_or(T::ZERO));
}
