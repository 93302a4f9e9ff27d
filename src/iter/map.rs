//! A function applied to each item.

use super::*;

/// The stage that [`Iter::map`] adds. It has positions if the stage before it has.
#[derive(Clone, Copy)]
pub struct Map<S, F> {
    pub(super) inner: S,
    pub(super) f: F,
}

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Gives `f(item)` for each item.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(1..4).map(|x| x * x).to_vec()?, [1, 4, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn map<U: Plain, F: Fn(S::Item) -> U + Plain>(self, f: F) -> Iter<'p, P, Map<S, F>> {
        self.then(|inner| Map { inner, f })
    }
}

impl<S: Stage, U: Plain, F: Fn(S::Item) -> U + Plain> Stage for Map<S, F> {
    type Item = U;
}

#[diagnostic::do_not_recommend]
impl<S: Indexed, U: Plain, F: Fn(S::Item) -> U + Plain> Indexed for Map<S, F> {}

impl<S: Stage, U: Plain, F: Fn(S::Item) -> U + Plain> Prepare<U> for Map<S, F> {
    const WOULD_WAIT: bool = S::WOULD_WAIT;
    const IS_UNBOUNDED: bool = S::IS_UNBOUNDED;

    fn prepare<P: Policy>(self, on: &P) -> Result<impl Rows<Item = U>> {
        Ok(Map { inner: self.inner.prepare(on)?, f: self.f })
    }

    fn without_wait<P: Policy>(self, on: &P) -> Result<impl Rows<Item = U>> {
        Ok(Map { inner: self.inner.without_wait(on)?, f: self.f })
    }

    fn select_into<P: Policy, V: Plain>(
        self,
        on: &P,
        then: impl Fn(U) -> Flagged<V> + Plain,
        out: &mut Counted<V, P::Space>,
    ) -> Result<()> {
        self.inner.select_into(on, composed(self.f, then), out)
    }

    fn compacted<P: Policy>(self, on: &P) -> Result<impl Rows<Item = U>> {
        Ok(Map { inner: self.inner.compacted(on)?, f: self.f })
    }
}

impl<R: Rows, U: Plain, F: Fn(R::Item) -> U + Plain> Rows for Map<R, F> {
    type Item = U;
    const KEEPS_ALL: bool = R::KEEPS_ALL;

    fn rows(&self) -> impl Readable<Item = Flagged<U>> + Plain {
        self.inner.rows().map(if_kept(self.f))
    }

    fn count(&self) -> Count<'_> {
        self.inner.count()
    }

    fn keeps_all(&self) -> bool {
        self.inner.keeps_all()
    }
}

impl<S: Indexed, U: Plain, F: Fn(S::Item) -> U + Plain> Positions<U> for Map<S, F> {
    fn range(self) -> impl Readable<Item = U> + Plain {
        self.inner.range().map(self.f)
    }
}

/// A function of items as a function of rows.
fn composed<T, U, V>(f: impl Fn(T) -> U + Plain, then: impl Fn(U) -> V + Plain) -> impl Fn(T) -> V + Plain {
    move |item| then(f(item))
}

pub(super) fn if_kept<T: Plain, U: Plain>(f: impl Fn(T) -> U + Plain) -> impl Fn(Flagged<T>) -> Flagged<U> + Plain {
    move |row| row.map(f)
}

impl<S, F> std::fmt::Debug for Map<S, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Map").finish_non_exhaustive()
    }
}
