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

mod reduce;
mod scan;
mod scratch;
mod select;
mod sort;

pub use reduce::Reduce;
pub use scan::{ExclusiveScan, InclusiveScan};
pub use scratch::Scratch;
pub use select::{CopyIf, UniqueByKey};
pub use sort::{Sort, SortBy, SortByKey};

use crate::base::Place;
use crate::checked::planned::Turn;
use crate::loan::Budget;
use crate::{Plain, Policy, Result, Space, Vector};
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
    fn new(on: &impl Policy<Space = S>, budget: Budget) -> Self {
        Self { place: on.place(), budget, types: PhantomData }
    }

    fn scratch_bytes(&self, len: usize) -> usize {
        self.budget.bytes(self.place, len)
    }

    fn run_in<'a, P: Policy<Space = S>>(&self, scratch: &'a mut Scratch<S>) -> Turn<'a, P> {
        Turn::Run(scratch, self.budget)
    }
}

impl<T, S> fmt::Debug for Plan<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for {:?}", self.place)
    }
}

/// Stands for any vector or view in a rehearsal. It allocates nothing.
fn any<P: Policy, T: Plain>(on: &P) -> Result<Vector<T, P::Space>> {
    Vector::with_capacity(on, 0)
}
