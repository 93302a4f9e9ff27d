//! What the steps of a chain have in common.
//!
//! A chain runs in two steps. Its stages *prepare* whatever they must store, such as the table of a join. They then
//! give one lazy range of *rows*, each of which is an item or has been dropped. The last method hands that to a
//! primitive.

use super::*;
use crate::policy::ToStage;
use crate::range::{IntoRange, Source};

/// The steps of a chain so far. This trait is sealed.
///
/// Name it to pass a chain to a function, or to return one:
///
/// ```
/// # use scramjet::prelude::*;
/// use scramjet::iter::{Iter, Stage};
///
/// fn squares_of_evens<P: Policy>(on: &P, end: u32) -> Iter<'_, P, impl Stage<Item = u32>> {
///     on.iter(0..end).filter(|x| x % 2 == 0).map(|x| x * x)
/// }
/// assert_eq!(squares_of_evens(&Par, 5).to_vec()?, [0, 4, 16]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain))]
pub trait Stage: Prepare<<Self as Stage>::Item> + Plain {
    /// What comes out of it.
    type Item: Plain;
}

/// A stage whose items still have positions: nothing before it drops or adds any. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "the items of this chain have no positions, since a step before this one drops or adds some",
    note = "move this step before the `filter`, `flat_map`, `dedup` or `join`, or `collect()` and start a new chain"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Stage))]
pub trait Indexed: Stage + Positions<<Self as Stage>::Item> {}

/// The second side of a `zip`, a `chain` or a join: an [`Input`](crate::Input) or an [`Iter`] in the space `S`. It runs
/// under the policy of the first side. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input or a chain in `{S}` memory",
    note = "borrow a vector with `&`, or start a chain with `on.iter(..)`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
pub trait IntoStage<S: Space>: ToStage<<Self as IntoStage<S>>::Stage> {
    /// Its last stage.
    type Stage: Stage;
}

/// The workings of [`Stage`].
pub(crate) trait Prepare<T: Plain>: Sized {
    /// Whether `prepare` waits for a number that `without_wait` leaves in the policy's memory.
    const WOULD_WAIT: bool = false;
    /// Whether the host then has no useful bound for the number of rows.
    const IS_UNBOUNDED: bool = false;

    /// Runs the jobs that must come before the rows can be read.
    #[track_caller]
    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = T>>;

    /// The same, with no dropped rows among the items. No filter runs when these are read, so they may be read twice.
    #[track_caller]
    fn compacted<P: Policy>(self, on: &P) -> Result<impl Rows<Item = T>> {
        stored(on, &self.prepare(on)?)
    }

    /// As `prepare`, but the rows may go on long after their [`count`](Rows::count).
    #[track_caller]
    fn without_wait<P: Policy>(self, on: &P) -> Result<impl Rows<Item = T>> {
        self.prepare(on)
    }

    /// Replaces the items of `out` with what `then` keeps of these. A stage that is unbounded hands itself, as part of
    /// `then`, to the one before it, and so back to the `flat_map`.
    #[track_caller]
    fn select_into<P: Policy, U: Plain>(
        self,
        on: &P,
        then: impl Fn(T) -> Flagged<U> + Plain,
        out: &mut Counted<U, P::Space>,
    ) -> Result<()> {
        select_rows(on, self.without_wait(on)?, then, out)
    }
}

/// As [`Prepare::select_into`].
#[track_caller]
pub(super) fn select_rows<P: Policy, R: Rows, U: Plain>(
    on: &P,
    ready: R,
    then: impl Fn(R::Item) -> Flagged<U> + Plain,
    out: &mut Counted<U, P::Space>,
) -> Result<()> {
    fn if_kept<T: Plain, U: Plain>(
        then: impl Fn(T) -> Flagged<U> + Plain,
    ) -> impl Fn(Flagged<T>) -> Flagged<U> + Plain {
        move |row| row.kept().map_or(Flagged::none(), then)
    }
    checked::select_counted(on, (ready.rows().map(if_kept(then)), ready.count()), out)
}

/// A stage that is ready, with all that it has stored.
pub(crate) trait Rows {
    type Item: Plain;
    /// Whether no row can be dropped.
    const KEEPS_ALL: bool;

    fn rows(&self) -> impl Readable<Item = Flagged<Self::Item>> + Plain;

    /// The items, if no row is dropped.
    fn items(&self) -> impl Readable<Item = Self::Item> + Plain {
        fn item<T: Plain>(row: Flagged<T>) -> T {
            row.kept().expect("no row is dropped")
        }
        self.rows().map(item)
    }

    /// How many rows may have an item, if that is stored.
    fn count(&self) -> Count<'_> {
        None
    }

    /// Whether no row is dropped this time.
    fn keeps_all(&self) -> bool {
        Self::KEEPS_ALL
    }
}

/// The workings of [`Indexed`].
pub(crate) trait Positions<T> {
    fn range(self) -> impl Readable<Item = T> + Plain;
}

#[cfg(any(not(doc), show_seals))]
impl<R: Readable + Plain> Stage for Start<R> {
    type Item = R::Item;
}

#[cfg(any(not(doc), show_seals))]
impl<R: Readable + Plain> Indexed for Start<R> {}

#[cfg(all(doc, not(show_seals)))]
impl<R: Range + Plain> Stage for Start<R> {
    type Item = R::Item;
}

#[cfg(all(doc, not(show_seals)))]
impl<R: Range + Plain> Indexed for Start<R> {}

impl<R: Readable + Plain> Prepare<R::Item> for Start<R> {
    fn prepare<P: Policy>(self, _: &P) -> Result<impl Rows<Item = R::Item>> {
        Ok(self)
    }

    fn compacted<P: Policy>(self, on: &P) -> Result<impl Rows<Item = R::Item>> {
        self.prepare(on)
    }
}

impl<R: Readable + Plain> Rows for Start<R> {
    type Item = R::Item;
    const KEEPS_ALL: bool = true;

    fn rows(&self) -> impl Readable<Item = Flagged<R::Item>> + Plain {
        Kept(self.0)
    }

    fn items(&self) -> impl Readable<Item = R::Item> + Plain {
        self.0
    }
}

impl<R: Readable + Plain> Positions<R::Item> for Start<R> {
    fn range(self) -> impl Readable<Item = R::Item> + Plain {
        self.0
    }
}

impl<T: Plain, S: Space> Rows for Vector<T, S> {
    type Item = T;
    const KEEPS_ALL: bool = true;

    fn rows(&self) -> impl Readable<Item = Flagged<T>> + Plain {
        Kept(self.view())
    }
}

#[diagnostic::do_not_recommend]
impl<S: Space, I: IntoRange<Range: Source<S>>> IntoStage<S> for I {
    type Stage = Start<I::Range>;
}

impl<P: Policy, S: Stage> IntoStage<P::Space> for Iter<'_, P, S> {
    type Stage = S;
}

impl<P, S> ToStage<S> for Iter<'_, P, S> {
    fn into_stage(self) -> S {
        self.stage
    }
}
