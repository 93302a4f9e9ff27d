//! The start of a chain. All that can be done with one is in `crate::iter`.

use crate::Space;
use crate::range::{IntoRange, Source};
use core::fmt;

/// A chain: lazy steps over the items of a range, and the policy that will run them.
///
/// [`Policy::iter`](crate::Policy::iter) starts one. Nothing runs until a method that gives a `Result` is called. A
/// chain is `Copy`, so it can be run several times. The [module](crate::iter) lists its methods by kind.
#[must_use = "chains are lazy"]
pub struct Iter<'p, P, S> {
    pub(crate) on: &'p P,
    pub(crate) stage: S,
}

/// The first stage of a chain: the items of a range.
#[derive(Clone, Copy, Debug)]
pub struct Start<R>(pub(crate) R);

/// What a chain can start from in the space `S`: an [`Input`](crate::Input), or a borrow of a
/// [`Counted`](crate::Counted). This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input in `{S}` memory",
    note = "borrow a vector or a slice with `&`; use `refs(..)` for items that are not `Copy`",
    note = "an `Iterator` is not a range: write `tabulated(n, f)` for `(0..n).map(f)`",
    note = "on `a..b`, call `into_range()` before an adaptor, as in `(0..=n).into_range().step_by(c)`"
)]
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
pub trait Iterable<S: Space>: ToStage<<Self as Iterable<S>>::First> {
    /// The first stage of the chain.
    type First;
}

/// The workings of [`Iterable`] and of `IntoStage`.
pub(crate) trait ToStage<S> {
    fn into_stage(self) -> S;
}

impl<S: Space, I: IntoRange<Range: Source<S>>> Iterable<S> for I {
    type First = Start<I::Range>;
}

impl<I: IntoRange> ToStage<Start<I::Range>> for I {
    fn into_stage(self) -> Start<I::Range> {
        Start(self.into_range())
    }
}

impl<P, S: Copy> Clone for Iter<'_, P, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, S: Copy> Copy for Iter<'_, P, S> {}

impl<P: fmt::Debug, S> fmt::Debug for Iter<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").field("on", self.on).finish_non_exhaustive()
    }
}
