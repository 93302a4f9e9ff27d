//! Each item beside the next few.

use super::*;
use crate::range::zip_shortest;

/// A tuple of two, three or four `T`: an item of [`Iter::tuple_windows`]. This trait is sealed.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Plain))]
pub trait Window<T>: Slide<T> + Plain {}

/// The workings of [`Window`].
pub(crate) trait Slide<T>: Sized {
    fn over(items: impl Readable<Item = T> + Plain) -> impl Readable<Item = Self> + Plain;
}

impl<'p, P: Policy, S: Stage> Iter<'p, P, S> {
    /// Each run of adjacent items, as a tuple. Its size follows from the closure that takes it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(Par.iter(&[1, 4, 9]).tuple_windows().map(|(a, b)| b - a).to_vec()?, [3, 5]);
    /// assert_eq!(Par.iter(0..4).tuple_windows::<(_, _, _)>().to_vec()?, [(0, 1, 2), (1, 2, 3)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    pub fn tuple_windows<W: Window<S::Item>>(self) -> Iter<'p, P, impl Indexed<Item = W>>
    where
        S: Indexed,
    {
        self.then(|stage| Start(W::over(stage.range())))
    }
}

macro_rules! windows {
    ($(($($T:ident $skipped:literal),+)),+) => {$(
        impl<T: Plain> Window<T> for (T, $($T),+) {}

        impl<T: Plain> Slide<T> for (T, $($T),+) {
            fn over(items: impl Readable<Item = T> + Plain) -> impl Readable<Item = Self> + Plain {
                zip_shortest((items, $(items.skip($skipped)),+))
            }
        }
    )+};
}
windows!((T 1), (T 1, T 2), (T 1, T 2, T 3));
