//! Any number of items for each item.

use super::filter::FilterMap;
use super::*;
use crate::checked::{Concatenation, Measured};
use crate::range::{Flattened, IntoRange, Source};
use std::marker::PhantomData;

/// Evaluates an expression with the rows of a stage. Each gets a stored range, so the host must know about how many
/// there are.
macro_rules! with_bounded_rows {
    ($on:ident, $stage:ident: $S:ty, |$ready:ident| $body:expr) => {
        if const { <$S>::IS_UNBOUNDED } {
            let $ready = $stage.prepare($on)?;
            $body
        } else {
            let $ready = $stage.without_wait($on)?;
            $body
        }
    };
}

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
    ) -> Result<impl Rows<Item = T>> {
        Self::flatten(on, stage, f)
    }

    /// As [`Prepare::select_into`], for those items.
    #[track_caller]
    fn select_into<P: Policy, S: Stage, U: Plain>(
        on: &P,
        stage: S,
        (f, then): (impl Fn(S::Item) -> Self + Plain, impl Fn(T) -> Flagged<U> + Plain),
        out: &mut Counted<U, P::Space>,
    ) -> Result<()> {
        super::stage::select_rows(on, Self::flatten(on, stage, f)?, then, out)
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

    fn without_wait<P: Policy>(self, on: &P) -> Result<impl Rows<Item = Y::Item>> {
        Y::flatten_without_wait(on, self.inner, self.f)
    }

    fn select_into<P: Policy, V: Plain>(
        self,
        on: &P,
        then: impl Fn(Y::Item) -> Flagged<V> + Plain,
        out: &mut Counted<V, P::Space>,
    ) -> Result<()> {
        Y::select_into(on, self.inner, (self.f, then), out)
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
        Concatenation::new(on, (stage.prepare(on)?.rows(), None), as_range(f))?.measured()
    }

    fn flatten_without_wait<P: Policy, S: Stage>(
        on: &P,
        stage: S,
        f: impl Fn(S::Item) -> I + Plain,
    ) -> Result<impl Rows<Item = I::Item>> {
        with_bounded_rows!(on, stage: S, |ready| Concatenation::new(on, (ready.rows(), ready.count()), as_range(f)))
    }

    fn select_into<P: Policy, S: Stage, U: Plain>(
        on: &P,
        stage: S,
        (f, then): (impl Fn(S::Item) -> I + Plain, impl Fn(I::Item) -> Flagged<U> + Plain),
        out: &mut Counted<U, P::Space>,
    ) -> Result<()> {
        with_bounded_rows!(on, stage: S, |ready| checked::flat_select(on, (ready.rows(), ready.count()), (as_range(f), then), out))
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
    ) -> Result<impl Rows<Item = T>> {
        FilterMap { inner: stage, f }.without_wait(on)
    }

    fn select_into<P: Policy, S: Stage, U: Plain>(
        on: &P,
        stage: S,
        (f, then): (impl Fn(S::Item) -> Self + Plain, impl Fn(T) -> Flagged<U> + Plain),
        out: &mut Counted<U, P::Space>,
    ) -> Result<()> {
        FilterMap { inner: stage, f }.select_into(on, then, out)
    }
}
