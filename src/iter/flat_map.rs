//! Any number of items for each item.

use super::filter::FilterMap;
use super::*;
use crate::checked::{Concatenation, Measured};
use crate::range::{Flattened, IntoRange, Source};
use std::marker::PhantomData;

/// A selection's scratch is sized before the device knows its rows. So it takes this many, and this many more for each
/// row before the `flat_map` or each slot of the result, whichever are more.
const MOST_ANYWAY: usize = 1 << 26;
const MOST_PER_ROW: usize = 256;

/// What the closure of [`Iter::flat_map`] may give in the space `S`: an [`Input`](crate::Input), an array or an
/// `Option`. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`flat_map` cannot take items from `{Self}` in `{S}` memory",
    note = "give a range such as `a..b` or `view.slice(a..b)`, an array or an `Option`",
    note = "an `Iterator` is not a range: write `(a..b).into_range().map(f)` or `tabulated(n, f)`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Sized))]
pub trait Yield<S: Space>: Flatten<<Self as Yield<S>>::Item> {
    /// What it holds.
    type Item: Plain;
}

/// The workings of [`Yield`].
pub(crate) trait Flatten<T: Plain>: Sized {
    /// Whether it is a range, whose length is known only once the closure has run.
    const IS_RANGE: bool = false;

    /// The items of all that `f` gives.
    #[track_caller]
    fn flatten<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> Self + Plain,
    ) -> Result<impl Rows<Item = T>>;

    /// The same, as [`Prepare::without_wait`] gives them.
    #[track_caller]
    fn flatten_without_wait<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> Self + Plain,
        _room: Option<usize>,
    ) -> Result<impl Rows<Item = T>> {
        Self::flatten(on, stage, f)
    }
}

#[derive(Clone, Copy)]
struct FlatMap<S, F, X> {
    inner: S,
    f: F,
    space: PhantomData<X>,
}

/// Rows that keep all, and are arrays.
struct Arrays<R>(R);

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// The items of all that `f` gives: ranges, arrays or `Option`s.
    ///
    /// The work is shared out by the items that come out, so one long range among many empty ones is no slower. Ranges
    /// are stored, but not their items: `f` runs once for each item, and the next steps read through what it gave.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[2, 0, 3]).flat_map(|n| 0..n).to_vec()?, [0, 1, 0, 1, 2]);
    /// assert_eq!(Par.iter(1..3).flat_map(|x| [x, -x]).to_vec()?, [1, -1, 2, -2]);
    ///
    /// // The neighbours of some vertices of a graph.
    /// let (offsets, targets) = (Vector::from_slice(&Par, &[0, 2, 2, 3])?, Vector::from_slice(&Par, &[1, 2, 0])?);
    /// let (offsets, targets) = (offsets.view(), targets.view());
    /// let neighbours = Par.iter(&[2, 0]).flat_map(move |v| targets.slice(offsets[v]..offsets[v + 1]));
    /// assert_eq!(neighbours.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the chain runs, [`InvalidArgument`](crate::Error::InvalidArgument) if a range has no end or is ill-formed,
    /// or if a `usize` cannot count the items.
    pub fn flat_map<Y: Yield<P::Space>>(
        self,
        f: impl Fn(S::Item) -> Y + Plain,
    ) -> Iter<'p, P, impl Stage<Item = Y::Item>> {
        self.then(|inner| FlatMap { inner, f, space: PhantomData::<P::Space> })
    }
}

impl<S: Stage, X: Space, Y: Yield<X>, F: Fn(S::Item) -> Y + Plain> Stage for FlatMap<S, F, X> {
    type Item = Y::Item;
}

impl<S: Stage, X: Space, Y: Yield<X>, F: Fn(S::Item) -> Y + Plain> Prepare<Y::Item> for FlatMap<S, F, X> {
    const WOULD_WAIT: bool = S::WOULD_WAIT || Y::IS_RANGE;
    const IS_UNBOUNDED: bool = S::IS_UNBOUNDED || Y::IS_RANGE;

    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = Y::Item>> {
        Y::flatten(on, self.inner, self.f)
    }

    fn without_wait<P: Policy>(self, on: &P, room: Option<usize>) -> Result<impl Rows<Item = Y::Item>> {
        Y::flatten_without_wait(on, self.inner, self.f, room)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Space, I: IntoRange<Range: Source<S>>> Yield<S> for I {
    type Item = I::Item;
}

impl<I: IntoRange<Range: Readable + Plain>> Flatten<I::Item> for I {
    const IS_RANGE: bool = true;

    fn flatten<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> I + Plain,
    ) -> Result<impl Rows<Item = I::Item>> {
        Concatenation::new(on, (stage.prepare(on)?.rows(), None), usize::MAX, as_range(f))?.measured()
    }

    fn flatten_without_wait<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> I + Plain,
        room: Option<usize>,
    ) -> Result<impl Rows<Item = I::Item>> {
        #[track_caller]
        fn of_rows<P: Policy, R: Rows, I: IntoRange<Range: Readable + Plain>>(
            on: &P,
            ready: R,
            f: impl Fn(R::Item) -> I + Plain,
            room: Option<usize>,
        ) -> Result<Concatenation<I::Range, P::Space>> {
            let rows = ready.rows().try_len()?;
            let most = room.map(|room| rows.max(room).saturating_mul(MOST_PER_ROW).saturating_add(MOST_ANYWAY));
            Concatenation::new(on, (ready.rows(), ready.count()), most.unwrap_or(usize::MAX), as_range(f))
        }
        // Each row gets a stored range, so the host must know about how many there are.
        if const { S::IS_UNBOUNDED } {
            of_rows(on, stage.prepare(on)?, f, room)
        } else {
            of_rows(on, stage.without_wait(on, None)?, f, room)
        }
    }
}

fn as_range<T, I: IntoRange>(f: impl Fn(T) -> I + Plain) -> impl Fn(T) -> I::Range + Plain {
    move |item| f(item).into_range()
}

impl<R: Readable + Plain, S: Space> Rows for Measured<R, S> {
    type Item = R::Item;
    const KEEPS_ALL: bool = true;

    fn rows(&self) -> impl Readable<Item = Flagged<R::Item>> + Plain {
        Kept(self)
    }
}

impl<R: Readable + Plain, S: Space> Rows for Concatenation<R, S> {
    type Item = R::Item;
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<R::Item>> + Plain {
        self
    }

    fn count(&self) -> Count<'_> {
        Concatenation::count(self)
    }
}

impl<S: Space, T: Plain, const N: usize> Yield<S> for [T; N] {
    type Item = T;
}

impl<T: Plain, const N: usize> Flatten<T> for [T; N] {
    #[track_caller]
    fn flatten<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> Self + Plain,
    ) -> Result<impl Rows<Item = T>> {
        Map { inner: stage, f }.compacted(on).map(Arrays)
    }
}

impl<T: Plain, const N: usize, R: Rows<Item = [T; N]>> Rows for Arrays<R> {
    type Item = T;
    const KEEPS_ALL: bool = true;

    fn rows(&self) -> impl Readable<Item = Flagged<T>> + Plain {
        Kept(Flattened(self.0.items()))
    }
}

impl<S: Space, T: Plain> Yield<S> for Option<T> {
    type Item = T;
}

impl<T: Plain> Flatten<T> for Option<T> {
    fn flatten<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> Self + Plain,
    ) -> Result<impl Rows<Item = T>> {
        FilterMap { inner: stage, f }.prepare(on)
    }

    fn flatten_without_wait<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> Self + Plain,
        room: Option<usize>,
    ) -> Result<impl Rows<Item = T>> {
        FilterMap { inner: stage, f }.without_wait(on, room)
    }
}
