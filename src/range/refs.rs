//! Host items that are not `Copy`.

use super::*;
use crate::Host;
use scramjet_kernels::thread::Footprint;

/// The range that [`refs`] gives.
#[derive(Debug)]
#[must_use = "ranges are lazy"]
pub struct Refs<'a, T> {
    items: &'a [T],
}

/// References to the items of a slice, for the host policies. The items need not be `Copy`.
///
/// ```
/// # use scramjet::prelude::*;
/// let names = [String::from("ada"), String::from("grace")];
/// assert_eq!(find_if(&Par, refs(&names), |name| name.len() > 3)?, Some(1));
/// # Ok::<(), scramjet::Error>(())
/// ```
pub fn refs<T: Sync>(items: &[T]) -> Refs<'_, T> {
    Refs { items }
}

impl<T> Clone for Refs<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Refs<'_, T> {}

// SAFETY: the extent is the length of the slice.
impl_range! {
    unsafe impl['a, T: Sync] Refs<'a, T> {
        type Item = &'a T;
        type Raw = RawRefs<&'a [T]>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((RawRefs(range.items), Extent::of(range.items.len())))
        }
    }
    impl Readable {}
    impl In<Host> {}
}

/// It holds a plain reference, so `kernels!()` refuses any GPU kernel that it might get into.
#[derive(Clone, Copy)]
pub struct RawRefs<Slice>(Slice);

// SAFETY: the footprint is that of an item, and no columns are visited.
unsafe impl<'a, T: Sync> raw::Raw for RawRefs<&'a [T]> {
    type Item = &'a T;
    const FOOTPRINT: Footprint = Footprint::computed::<&T>();
}

impl<'a, T: Sync> raw::Lookup for RawRefs<&'a [T]> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> &'a T {
        // SAFETY: a live index is below the length of the slice.
        unsafe { self.0.get_unchecked(i) }
    }
}
