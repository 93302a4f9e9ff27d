//! Chains that start from a vector whose length only the device knows.

use super::*;
use crate::ScalarView;
use crate::policy::ToStage;

/// The first stage of a chain over a [`Counted`].
#[derive(Debug)]
pub struct StartCounted<'a, T, S: Space>(&'a Counted<T, S>);

impl<T, S: Space> Clone for StartCounted<'_, T, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, S: Space> Copy for StartCounted<'_, T, S> {}

impl<'a, T: Plain, S: Space> Iterable<S> for &'a Counted<T, S> {
    type First = StartCounted<'a, T, S>;
}

impl<'a, T: Plain, S: Space> IntoStage<S> for &'a Counted<T, S> {
    type Stage = StartCounted<'a, T, S>;
}

impl<'a, T: Plain, S: Space> ToStage<StartCounted<'a, T, S>> for &'a Counted<T, S> {
    fn into_stage(self) -> StartCounted<'a, T, S> {
        StartCounted(self)
    }
}

impl<T: Plain, S: Space> Stage for StartCounted<'_, T, S> {
    type Item = T;
}

impl<T: Plain, S: Space> Prepare<T> for StartCounted<'_, T, S> {
    const WOULD_WAIT: bool = true;

    fn prepare<P: Policy>(self, _: &P) -> Result<impl Rows<Item = T>> {
        self.0.view().map(Start)
    }

    fn compacted<P: Policy>(self, on: &P) -> Result<impl Rows<Item = T>> {
        self.prepare(on)
    }

    fn without_wait<P: Policy>(self, _: &P) -> Result<impl Rows<Item = T>> {
        Ok(self)
    }
}

impl<T: Plain, S: Space> Rows for StartCounted<'_, T, S> {
    type Item = T;
    const KEEPS_ALL: bool = false;

    fn rows(&self) -> impl Readable<Item = Flagged<T>> + Plain {
        self.0.rows()
    }

    fn count(&self) -> Count<'_> {
        Some(ScalarView::erased(self.0.count()))
    }
}
