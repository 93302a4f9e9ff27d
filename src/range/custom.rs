//! Ranges that users write.

use super::*;
use scramjet_kernels::thread::Footprint;

/// A source of your own. It may hold views and other sources, and needs no `unsafe`. [`custom`] makes it a range.
///
/// ```
/// # use scramjet::prelude::*;
/// /// Each item of a view, `times` times over.
/// #[derive(Clone, Copy)]
/// struct Repeated<'a, S: Space> {
///     items: View<'a, i32, S>,
///     times: usize,
/// }
///
/// impl<S: Space> CustomRange for Repeated<'_, S> {
///     type Value = i32;
///
///     fn size(&self) -> Option<usize> {
///         Some(self.items.len() * self.times)
///     }
///     fn value(&self, i: usize) -> i32 {
///         self.items[i / self.times]
///     }
/// }
///
/// let items = Vector::from_slice(&Par, &[7, 8])?;
/// assert_eq!(to_vec(&Par, custom(Repeated { items: items.view(), times: 2 }))?, [7, 7, 8, 8]);
/// # Ok::<(), scramjet::Error>(())
/// ```
#[doc(alias = "thrust::iterator_facade", alias = "iterator_facade")]
#[doc(alias = "thrust::iterator_adaptor", alias = "iterator_adaptor")]
pub trait CustomRange: Plain {
    /// The items.
    type Value: Plain;

    /// The number of items, or `None` if there is no end.
    fn size(&self) -> Option<usize>;

    /// Item `i`, which is below the size. It runs where the policy works.
    fn value(&self, i: usize) -> Self::Value;
}

/// The range that [`custom`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Custom<C> {
    source: C,
    size: Option<usize>,
}

/// A [`CustomRange`] as a range, with all the adaptors. Its size is asked for once, here.
pub fn custom<C: CustomRange>(source: C) -> Custom<C> {
    Custom { source, size: source.size() }
}

// SAFETY: it is read by safe code.
impl_range! {
    unsafe impl[C: CustomRange] Custom<C> {
        type Item = C::Value;
        type Raw = RawCustom<C>;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Self::Raw> {
            Ok((RawCustom(range.source), range.size.map_or(Extent::ENDLESS, Extent::of)))
        }
    }
    impl Readable {}
    impl<S> In<S> {}
}

#[derive(Clone, Copy)]
pub struct RawCustom<C>(C);

// SAFETY: the footprint is that of an item, and no columns are visited.
unsafe impl<C: CustomRange> raw::Raw for RawCustom<C> {
    type Item = C::Value;
    const FOOTPRINT: Footprint = Footprint::of_index::<C, C::Value>();
}

impl<C: CustomRange> raw::Lookup for RawCustom<C> {
    #[inline]
    unsafe fn lookup(&self, i: usize) -> C::Value {
        self.0.value(i)
    }
}
