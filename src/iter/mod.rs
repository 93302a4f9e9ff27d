//! Chains: `filter`, `flat_map`, groups and joins, as with an `Iterator`, under any policy.
//!
//! ```
//! # use scramjet::prelude::*;
//! # let on = Par;
//! let shops = Vector::from_slice(&on, &[7, 3, 7, 3, 7])?;
//! let amounts = Vector::from_slice(&on, &[10, 20, 30, 0, 50])?;
//! let sales = on.iter(zip((&shops, &amounts))).filter(|(_, amount)| amount > 0);
//! assert_eq!(sales.count()?, 4);
//!
//! let (shops, totals) = sales.grouped().sum()?;
//! assert_eq!((shops.to_vec()?, totals.to_vec()?), (vec![3, 7], vec![20, 90]));
//! # Ok::<(), scramjet::Error>(())
//! ```
//!
//! [`Policy::iter`] gives an [`Iter`], which has these methods. Closures take items by value.
//!
//! | kind | methods |
//! |---|---|
//! | lazy, with positions | [`map`](Iter::map), [`zip`](Iter::zip), [`enumerate`](Iter::enumerate), [`rev`](Iter::rev), [`take`](Iter::take), [`skip`](Iter::skip), [`step_by`](Iter::step_by), [`chain`](Iter::chain), [`tuple_windows`](Iter::tuple_windows) |
//! | lazy, without | [`filter`](Iter::filter), [`filter_map`](Iter::filter_map), [`flat_map`](Iter::flat_map), [`dedup`](Iter::dedup), [`join`](Iter::join), [`left_join`](Iter::left_join), [`semi_join`](Iter::semi_join), [`anti_join`](Iter::anti_join) |
//! | to a value | [`sum`](Iter::sum), [`product`](Iter::product), [`count`](Iter::count), [`fold`](Iter::fold), [`fold_in_place`](Iter::fold_in_place), [`reduce`](Iter::reduce), [`min`](Iter::min), [`max`](Iter::max), [`min_by_key`](Iter::min_by_key), [`max_by_key`](Iter::max_by_key), [`any`](Iter::any), [`all`](Iter::all), [`find`](Iter::find), [`position`](Iter::position), [`for_each`](Iter::for_each) |
//! | to vectors | [`collect`](Iter::collect), [`collect_into`](Iter::collect_into), [`copy_to`](Iter::copy_to), [`to_vec`](Iter::to_vec), [`unzip`](Iter::unzip), [`partition`](Iter::partition), [`sorted`](Iter::sorted), [`sorted_by_key`](Iter::sorted_by_key), [`unique`](Iter::unique), [`running_sum`](Iter::running_sum), [`inclusive_scan`](Iter::inclusive_scan), [`exclusive_scan`](Iter::exclusive_scan) |
//! | to a [`Scalar`](crate::Scalar) | [`sum_into`](Iter::sum_into), [`count_into`](Iter::count_into), [`min_into`](Iter::min_into), [`max_into`](Iter::max_into), [`fold_into`](Iter::fold_into) |
//! | changing data | [`update`](Iter::update) |
//! | by key | [`grouped`](Iter::grouped), [`counts`](Iter::counts) |
//!
//! Items keep the order of the input, so every policy gives one result. A closure runs only on items that reach it.
//! Any run of filters and maps is one pass together with what consumes it, and stores nothing. Any method can give
//! [`Unbounded`](crate::Error::Unbounded) or [`OutOfMemory`](crate::Error::OutOfMemory).
//!
//! `docs/chains.md` teaches chains, and states how often closures run and what scratch each method takes.

#![forbid(unsafe_code)]

mod arithmetic;
mod collect;
mod counted;
mod dedup;
mod filter;
mod find;
mod flat_map;
mod fold;
pub(crate) mod grouped;
mod join;
mod map;
mod positions;
pub(crate) mod reduce;
mod scalars;
mod scan;
mod sorted;
mod stage;
pub(crate) mod sum_words;
mod tuple_windows;
mod update;

pub use crate::policy::{Iter, Iterable, Start};
pub use arithmetic::Arithmetic;
pub use collect::Collection;
pub use counted::StartCounted;
pub use flat_map::Yield;
pub use grouped::Grouped;
pub use map::Map;
pub use stage::{Indexed, IntoStage, Stage};
pub use tuple_windows::Window;
pub use update::Update;

use crate::checked::{self, Count, Flow};
use crate::range::sealed::{Readable, Writable};
use crate::range::{Kept, Range};
use crate::{Counted, Ordered, Plain, Policy, Result, Space, Vector};
use collect::stored;
use scramjet_kernels::range::Flagged;
use stage::{Positions, Prepare, Rows};

impl<'p, P, S> Iter<'p, P, S> {
    /// The policy that will run the chain, for a function that takes one and has more to do.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let chain = Par.iter(0..4).map(|x| 3 - x);
    /// let mut items = chain.collect()?;
    /// sort(chain.policy(), &mut items)?;
    /// assert_eq!(items.to_vec()?, [0, 1, 2, 3]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn policy(&self) -> &'p P {
        self.on
    }

    /// The chain that ends in what `next` makes of this one's last stage.
    fn then<N>(self, next: impl FnOnce(S) -> N) -> Iter<'p, P, N> {
        Iter { on: self.on, stage: next(self.stage) }
    }
}
