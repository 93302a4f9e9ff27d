//! Several ranges side by side. Each column is loaded and stored on its own, so each stays wide.

use super::{Column, Columns, Raw, Read, Write};
use crate::thread::{Footprint, Share};
use core::alloc::Layout;

/// A tuple of ranges as a range of tuples.
#[derive(Clone, Copy)]
pub struct Zip<T>(pub T);

macro_rules! zip {
    ($($R:ident $c:tt),+) => {
        // SAFETY: the footprint includes the item and those of the inner ranges.
        unsafe impl<$($R: Raw),+> Raw for Zip<($($R,)+)> {
            type Item = ($($R::Item,)+);
            const FOOTPRINT: Footprint = Footprint::computed::<Self::Item>()$(.and($R::FOOTPRINT))+;
            const IS_PURE: bool = $($R::IS_PURE)&&+;

            #[inline]
            fn columns(&self, i: usize, visit: impl Fn(Column) + Copy) {
                $(self.0.$c.columns(i, visit);)+
            }
        }

        impl<$($R: Read),+> Read for Zip<($($R,)+)> {
            type Fetched = ($($R::Fetched,)+);

            #[inline]
            unsafe fn get(&self, i: usize) -> Self::Item {
                // SAFETY: a live index is live in every column.
                unsafe { ($(self.0.$c.get(i),)+) }
            }

            #[inline]
            unsafe fn fetch(&self, share: Share) -> Self::Fetched {
                // SAFETY: as in `get`.
                unsafe { ($(self.0.$c.fetch(share),)+) }
            }

            #[inline]
            unsafe fn item(&self, fetched: &Self::Fetched, share: Share, k: usize) -> Self::Item {
                // SAFETY: as in `get`.
                unsafe { ($(self.0.$c.item(&fetched.$c, share, k),)+) }
            }
        }

        impl<$($R: Write),+> Write for Zip<($($R,)+)> {
            type Mirror = Zip<($($R::Mirror,)+)>;

            #[inline]
            unsafe fn write<const CONTENDED: bool>(&self, i: usize, item: Self::Item) {
                // SAFETY: a live index is live in every column.
                unsafe { $(self.0.$c.write::<CONTENDED>(i, item.$c);)+ }
            }

            #[inline]
            unsafe fn store(&self, share: Share, item: impl Fn(usize) -> Self::Item) {
                // SAFETY: as in `write`.
                unsafe { $(self.0.$c.store(share, |k| item(k).$c);)+ }
            }
        }

        impl<$($R: Columns),+> Columns for Zip<($($R,)+)> {
            fn allocate<X>(len: usize, allocate: &mut impl FnMut(Layout, usize) -> Result<*mut u8, X>) -> Result<Self, X> {
                Ok(Zip(($($R::allocate(len, allocate)?,)+)))
            }
        }
    };
}
crate::for_each_tuple!(zip);
