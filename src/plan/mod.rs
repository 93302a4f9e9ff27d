//! Plans: algorithms that are set up once and run many times, in scratch memory of your own.
//!
//! Every plan has the same three steps:
//!
//! 1. `plan` loads the kernels for vectors and views. Those for other ranges or closures load when they first run.
//! 2. `scratch_bytes(len)` says how much [`Scratch`] is enough for up to `len` items, whatever ranges they come from,
//!    under any policy that works where the plan's did. It is never 0, and is `usize::MAX` if nothing could be enough.
//! 3. `run` does the work. Counts and sums go to an output in the policy's memory, so the host need not see them.
//!
//! A plan's type names no closure and no range, so it can be a field. It owns nothing, so there is nothing to clean
//! up. One scratch can serve many plans in turn.
//!
//! ```
//! # use scramjet::prelude::*;
//! let on = Par;
//! let (sort, sum) = (Sort::plan(&on)?, Reduce::plan(&on, op::plus)?);
//! let mut scratch = Scratch::new(&on, sort.scratch_bytes(1000).max(sum.scratch_bytes(1000)))?;
//!
//! let (mut numbers, mut least_two) = ([30, 10, 40, 20], [0]);
//! sort.run(&on, &mut scratch, &mut numbers)?;
//! sum.run(&on, &mut scratch, &numbers[..2], &mut least_two, 0, op::plus)?;
//! assert_eq!(least_two, [30]);
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! # What `run` allocates
//!
//! | policy | |
//! |---|---|
//! | `Cuda` | No device memory. A stream keeps 4 KiB of pinned host memory for each call in progress at one time; `plan` makes the first. |
//! | `Seq` | Nothing. |
//! | `Par` | Only rayon's tasks and, in a radix sort, tables of 16 KiB or so for each thread. |
//! | `Sim` | What it needs to simulate. |
//!
//! # Waiting
//!
//! `run` has finished when it returns, since its borrows end there. Under [`Cuda::no_wait`](crate::Cuda::no_wait) it
//! only puts work on the stream. The scratch may then go at once to another run on that stream.
//!
//! # Errors
//!
//! Each `run` has the errors of the function that it stands for, and two more, which come before anything is written:
//! [`ScratchTooSmall`](crate::Error::ScratchTooSmall) if the scratch is smaller than `scratch_bytes` of the length, and
//! [`WrongPlace`](crate::Error::WrongPlace) if the policy cannot reach it.

mod budget;
mod reduce;
mod scan;
mod select;
mod sort;

pub use crate::memory::Scratch;
pub use reduce::Reduce;
pub use scan::{ExclusiveScan, InclusiveScan};
pub use select::{CopyIf, UniqueByKey};
pub use sort::{Sort, SortBy, SortByKey};

use crate::backend::InArena;
use crate::base::{Arena, Place};
use crate::policy::Loading;
use crate::{Error, Plain, Policy, Result, Space, ViewMut};
use budget::Budget;
use std::fmt;
use std::marker::PhantomData;

/// What every plan holds. `T` stands for the types of its items.
#[derive(Clone, Copy)]
struct Plan<T, S> {
    place: Place,
    budget: Budget,
    types: PhantomData<(T, S)>,
}

impl<T, S: Space> Plan<T, S> {
    /// Loads the kernels that `call` launches at any length. Lengths that differ by less than a factor of 2 share theirs.
    #[track_caller]
    fn new<P: Policy<Space = S>>(
        on: &P,
        budget: Budget,
        call: impl Fn(&Loading<P>, usize) -> Result<()>,
    ) -> Result<Self> {
        let loading = Loading(on.clone());
        (1..=u32::BITS.min(usize::BITS - 1)).try_for_each(|bits| call(&loading, 1 << bits))?;
        Ok(Self { place: on.place(), budget, types: PhantomData })
    }

    fn scratch_bytes(&self, len: usize) -> usize {
        self.budget.bytes(self.place, len)
    }

    /// The policy for one run on `len` items, which keeps `scratch` borrowed.
    #[track_caller]
    fn lend<P: Policy<Space = S>>(
        &self,
        on: &P,
        scratch: &mut Scratch<S>,
        len: usize,
    ) -> Result<impl Policy<Space = S>> {
        let (first, needed, len) = (scratch.first_in(on.place())?, self.budget.bytes(on.place(), len), scratch.len());
        if len < needed {
            return Err(Error::ScratchTooSmall { needed, len });
        }
        Ok(InArena(on.clone(), Arena::new(first, len)))
    }
}

impl<T, S> fmt::Debug for Plan<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for {:?}", self.place)
    }
}

/// Stands for any vector or view of `len` items while kernels are loaded.
fn any<P: Policy, T: Plain>(on: &Loading<P>, len: usize) -> ViewMut<'_, T, P::Space> {
    // SAFETY: the view is given only to this policy, which touches no item.
    unsafe { ViewMut::from_raw_parts(&on.0, std::ptr::dangling_mut(), len) }
}
