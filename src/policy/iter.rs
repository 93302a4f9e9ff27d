//! The start of a chain. All that can be done with one is in `crate::iter`.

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
