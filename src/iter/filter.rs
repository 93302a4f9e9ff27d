//! Steps that drop items.

use super::*;

#[derive(Clone, Copy)]
pub(super) struct Filter<S, F> {
    pub inner: S,
    pub pred: F,
}

#[derive(Clone, Copy)]
pub(super) struct FilterMap<S, F> {
    pub inner: S,
    pub f: F,
}

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Keeps the items for which `pred` holds.
    ///
    /// Straight after a `zip` of stored columns, a column that `pred` does not use is read only near items that pass.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(0..7).filter(|x| x % 3 == 0).to_vec()?, [0, 3, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn filter(self, pred: impl Fn(S::Item) -> bool + Plain) -> Iter<'p, P, impl Stage<Item = S::Item>> {
        self.then(|inner| Filter { inner, pred })
    }

    /// Keeps what `f` gives, where that is `Some`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&['4', 'x', '2']).filter_map(|c| c.to_digit(10)).to_vec()?, [4, 2]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn filter_map<U: Plain>(self, f: impl Fn(S::Item) -> Option<U> + Plain) -> Iter<'p, P, impl Stage<Item = U>> {
        self.then(|inner| FilterMap { inner, f })
    }
}

impl<S: Stage, F: Fn(S::Item) -> bool + Plain> Stage for Filter<S, F> {
    type Item = S::Item;
}

impl<S: Stage, F: Fn(S::Item) -> bool + Plain> Prepare<S::Item> for Filter<S, F> {
    const WOULD_WAIT: bool = S::WOULD_WAIT;
    const IS_UNBOUNDED: bool = S::IS_UNBOUNDED;

    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = S::Item>> {
        Ok(Filter { inner: self.inner.prepare(on)?, pred: self.pred })
    }

    fn without_wait<P: Policy>(self, on: &P) -> Result<impl Rows<Item = S::Item>> {
        Ok(Filter { inner: self.inner.without_wait(on)?, pred: self.pred })
    }

    fn select_into<P: Policy, V: Plain>(
        self,
        on: &P,
        then: impl Fn(S::Item) -> Flagged<V> + Plain,
        out: &mut Counted<V, P::Space>,
    ) -> Result<()> {
        self.inner.select_into(on, after(passing(self.pred), then), out)
    }
}

impl<R: Rows, F: Fn(R::Item) -> bool + Plain> Rows for Filter<R, F> {
    type Item = R::Item;
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<R::Item>> + Plain {
        crate::range::Filter(self.inner.rows(), self.pred)
    }

    fn count(&self) -> Count<'_> {
        self.inner.count()
    }
}

impl<S: Stage, U: Plain, F: Fn(S::Item) -> Option<U> + Plain> Stage for FilterMap<S, F> {
    type Item = U;
}

impl<S: Stage, U: Plain, F: Fn(S::Item) -> Option<U> + Plain> Prepare<U> for FilterMap<S, F> {
    const WOULD_WAIT: bool = S::WOULD_WAIT;
    const IS_UNBOUNDED: bool = S::IS_UNBOUNDED;

    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = U>> {
        Ok(FilterMap { inner: self.inner.prepare(on)?, f: self.f })
    }

    fn without_wait<P: Policy>(self, on: &P) -> Result<impl Rows<Item = U>> {
        Ok(FilterMap { inner: self.inner.without_wait(on)?, f: self.f })
    }

    fn select_into<P: Policy, V: Plain>(
        self,
        on: &P,
        then: impl Fn(U) -> Flagged<V> + Plain,
        out: &mut Counted<V, P::Space>,
    ) -> Result<()> {
        self.inner.select_into(on, after(self.f, then), out)
    }
}

impl<R: Rows, U: Plain, F: Fn(R::Item) -> Option<U> + Plain> Rows for FilterMap<R, F> {
    type Item = U;
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<U>> + Plain {
        self.inner.rows().map(and_then(self.f))
    }

    fn count(&self) -> Count<'_> {
        self.inner.count()
    }
}

fn passing<T: Plain>(pred: impl Fn(T) -> bool + Plain) -> impl Fn(T) -> Option<T> + Plain {
    move |item| pred(item).then_some(item)
}

fn after<T, U, V: Plain>(
    f: impl Fn(T) -> Option<U> + Plain,
    then: impl Fn(U) -> Flagged<V> + Plain,
) -> impl Fn(T) -> Flagged<V> + Plain {
    move |item| f(item).map_or(Flagged::none(), then)
}

fn and_then<T: Plain, U: Plain>(f: impl Fn(T) -> Option<U> + Plain) -> impl Fn(Flagged<T>) -> Flagged<U> + Plain {
    move |row| row.kept().and_then(f).into()
}
