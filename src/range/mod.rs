//! Lazy ranges: what algorithms read and write.
//!
//! A range is a recipe for reaching item `i`. Building one does no work and stores nothing, so a pipeline of adaptors
//! runs as one pass. `&x` reads and `&mut x` writes a vector, a slice, an array or another range, and `a..b` counts.
//!
//! | in space `S` | a range is a | an argument is an |
//! |---|---|---|
//! | read | [`Source<S>`] | [`Input<S>`] |
//! | written | [`Sink<S>`] | [`Output<S>`] |
//! | both | [`InPlace<S>`] | [`InOut<S>`] |
//!
//! Some ranges, such as [`counting`] and [`discard`], have no end. They take the length of the ranges that they are
//! paired with; alone they are [`Error::Unbounded`](crate::Error::Unbounded).

mod addressed;
mod bimap;
mod borrowed;
mod capability;
mod chain;
mod checked_cast;
mod chunks;
mod constant;
mod counting;
mod custom;
mod discard;
mod either;
pub(crate) mod extent;
mod filter;
mod flattened;
mod interval;
mod kept;
mod looking_up;
mod map;
mod map_write;
mod mirrored_pairs;
mod no_payload;
mod optional;
mod permute;
mod refs;
mod rev;
pub(crate) mod sealed;
mod skip;
mod stenciled;
mod step_by;
mod take;
mod transposed;
mod with_next;
mod with_previous;
mod write_with;
mod zip;

pub use bimap::Bimap;
pub use capability::{InOut, InPlace, Input, IntoRange, Output, Sink, Source};
pub use chain::Chain;
pub use checked_cast::CheckedCast;
pub use chunks::{Chunks, chunks};
pub use constant::{Constant, constant};
pub use counting::{Counting, counting};
pub use custom::{Custom, CustomRange, custom};
pub use discard::{Discard, discard};
pub use interval::{Interval, tabulated};
pub use map::Map;
pub use map_write::MapWrite;
pub use permute::Permute;
pub use refs::{Refs, refs};
pub use rev::Rev;
pub use skip::Skip;
pub use step_by::StepBy;
pub use take::Take;
pub use transposed::Transposed;
pub use write_with::{WriteWith, write_with};
#[cfg(all(doc, not(show_seals)))]
pub use zip::Tuple;
pub use zip::{Zip, zip, zip_shortest};

pub(crate) use addressed::Addressed;
pub(crate) use rev::backwards;
pub(crate) use {either::Either, filter::Filter, flattened::Flattened, kept::Kept, looking_up::LookingUp};
pub(crate) use {
    mirrored_pairs::MirroredPairs, no_payload::NoPayload, optional::Optional, stenciled::Stenciled,
    with_next::WithNext, with_previous::WithPrevious,
};

use crate::{Integer, Plain, Result};
use extent::{Extent, RangeError};
use scramjet_kernels::origin::Origin;
use scramjet_kernels::range as raw;
use sealed::{Access, In, RawParts, Readable, ToRaw, Writable, impl_range, refuse_gaps};
use std::marker::PhantomData;

/// `Debug` for a range that holds closures. It shows only the inner range, if there is one.
macro_rules! debug_without_closures {
    ($Name:ident<$($T:ident),+> $(, $inner:ident: $R:ident)?) => {
        impl<$($T),+> std::fmt::Debug for $Name<$($T),+> where $($R: std::fmt::Debug)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($Name))$(.field("inner", &self.$inner))?.finish_non_exhaustive()
            }
        }
    };
}
use debug_without_closures;

/// A lazy sequence of items, and its adaptors. This trait is sealed: see [`CustomRange`] for a range of your own.
#[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds(: Sized + Send + Sync))]
pub trait Range: ToRaw<Raw: raw::Raw<Item = <Self as Range>::Item>> + Sized + Send + Sync {
    /// What is read or written.
    type Item: Plain;

    /// The number of items.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(counting(0).take(7).step_by(2).try_len()?, 4);
    /// assert!(counting(0).try_len().is_err());
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Unbounded`](crate::Error::Unbounded) if no range gives a length.
    /// [`LengthMismatch`](crate::Error::LengthMismatch) if ranges that go together differ in length.
    fn try_len(&self) -> Result<usize> {
        let (_, extent) = Self::raw_parts(self, Access::None)?;
        Ok(extent.len()?)
    }

    /// Item `i` of a range that can be read, for use inside a closure. On the host, read device memory with
    /// [`get`](crate::get).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let squares = tabulated(5, |i| i * i);
    /// assert_eq!(to_vec(&Par, tabulated(4, move |i| squares.at(i + 1) - squares.at(i)))?, [1, 3, 5, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `i` is out of bounds, or the range is ill-formed, or its memory is not where the calling code runs.
    #[track_caller]
    #[inline]
    #[cfg_attr(all(doc, not(show_seals)), scramjet_macros::doc_bounds())]
    fn at(&self, i: usize) -> Self::Item
    where
        Self: Readable,
    {
        let (items, extent) = match Self::raw_parts(self, Access::Here) {
            Ok(parts) => parts,
            Err(error) => panic!("{error}"),
        };
        let len = extent.room();
        assert!(i < len, "index out of bounds: the len is {len} but the index is {i}");
        // SAFETY: the range is borrowed, and the index and the place were just checked.
        unsafe { raw::Read::get(&items, i) }
    }

    /// Reads `f(item)`. The function runs each time an item is read, which some algorithms do more than once.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let (x, y) = ([1, 2, 3], [4, 5, 6]);
    /// assert_eq!(reduce(&Par, zip((&x, &y)).map(|(x, y)| x * y), 0, op::plus)?, 32);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::transform_iterator", alias = "transform_iterator")]
    #[doc(alias = "cuda::zip_transform_iterator", alias = "zip_transform_iterator")]
    #[doc(alias = "thrust::zip_function", alias = "zip_function")]
    fn map<U: Plain, F: Fn(Self::Item) -> U + Plain>(self, f: F) -> Map<Self, F> {
        Map { inner: self, f }
    }

    /// Writes `f(item)`. Data flows backwards here, so the closure may need the type of its argument spelled out.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut bytes = [0u8; 3];
    /// copy(&Par, 254..257, bytes.as_mut_slice().into_range().map_write(|x: u32| x.min(255) as u8))?;
    /// assert_eq!(bytes, [254, 255, 255]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::transform_output_iterator", alias = "transform_output_iterator")]
    fn map_write<U: Plain, F: Fn(U) -> Self::Item + Plain>(self, f: F) -> MapWrite<Self, F, U> {
        MapWrite { inner: self, f, written: PhantomData }
    }

    /// Reads `read(item)` and writes `write(item)`, so that an in-place algorithm works on another form of the data.
    ///
    /// A sort through this adaptor takes one more copy of the data than usual.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut bytes = [200u8, 100, 0];
    /// let wide = bytes.as_mut_slice().into_range().bimap(u32::from, |x| x as u8);
    /// transform_in_place(&Par, wide, |x| x * 3 / 4)?;
    /// assert_eq!(bytes, [150, 75, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::transform_input_output_iterator", alias = "transform_input_output_iterator")]
    fn bimap<U: Plain, F, G>(self, read: F, write: G) -> Bimap<Self, F, G>
    where
        F: Fn(Self::Item) -> U + Plain,
        G: Fn(U) -> Self::Item + Plain,
    {
        Bimap { inner: self, read, write }
    }

    /// Reads each item as `(index, item)`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, counting(7).take(2).enumerate())?, [(0, 7), (1, 8)]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "cub::ArgIndexInputIterator", alias = "ArgIndexInputIterator")]
    fn enumerate(self) -> Zip<(Counting<usize>, Self)> {
        zip((counting(0), self))
    }

    /// The first `n` items, or all if there are fewer. It stands for the `_n` forms of Thrust's algorithms.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, counting(5).take(3))?, [5, 6, 7]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    fn take(self, n: usize) -> Take<Self> {
        Take { inner: self, n }
    }

    /// All but the first `n` items. For an offset that lives on the device, use [`permute`](Self::permute).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, counting(0).take(5).skip(3))?, [3, 4]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::offset_iterator", alias = "offset_iterator")]
    fn skip(self, n: usize) -> Skip<Self> {
        refuse_gaps!(Self);
        Skip { inner: self, n }
    }

    /// The items from last to first. The range must have an end.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, counting(0).take(3).rev())?, [2, 1, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::reverse_iterator", alias = "reverse_iterator")]
    fn rev(self) -> Rev<Self> {
        refuse_gaps!(Self);
        Rev { inner: self }
    }

    /// Items `0`, `step`, `2 * step` and so on. A step of 0 is an error in the call that gets the range.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, counting(0).take(7).step_by(3))?, [0, 3, 6]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::strided_iterator", alias = "strided_iterator")]
    fn step_by(self, step: usize) -> StepBy<Self> {
        refuse_gaps!(Self);
        StepBy { inner: self, step }
    }

    /// These items, which must have an end, and then those of `back`.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// assert_eq!(to_vec(&Par, constant(0).take(2).chain(&[8, 9]))?, [0, 0, 8, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    fn chain<B: IntoRange<Item = Self::Item>>(self, back: B) -> Chain<Self, B::Range> {
        Chain { front: self, back: back.into_range() }
    }

    /// Item `i` is item `indices[i]` of this range. An index that is negative or too large panics when it is used.
    /// A device reports this call as the place of the panic; on the host, the message names it.
    ///
    /// Indices may repeat, so the result is read or written but never both. Of several writes to one index, one wins
    /// whole in each stored column.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let letters = ['a', 'b', 'c'];
    /// assert_eq!(to_vec(&Par, letters.as_slice().into_range().permute(&[2, 0, 2]))?, ['c', 'a', 'c']);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[doc(alias = "thrust::permutation_iterator", alias = "permutation_iterator")]
    #[track_caller]
    fn permute<I: IntoRange<Item: Integer>>(self, indices: I) -> Permute<Self, I::Range> {
        refuse_gaps!(Self);
        Permute { inner: self, indices: indices.into_range(), origin: Origin::caller() }
    }

    /// The transpose of a matrix that is stored as `rows` rows of `columns` items: its first column, then its second,
    /// and so on. It can be read, written or changed in place.
    ///
    /// The range must have `rows * columns` items, or the call that gets it fails with
    /// [`LengthMismatch`](crate::Error::LengthMismatch).
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let matrix = Vector::from_slice(&Par, &[1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(to_vec(&Par, matrix.view().transposed(2, 3))?, [1, 4, 2, 5, 3, 6]);
    ///
    /// let mut column_sums = [0; 3];
    /// segmented_reduce(&Par, matrix.view().transposed(2, 3), scramjet::chunks(2), &mut column_sums, 0, op::plus)?;
    /// assert_eq!(column_sums, [5, 7, 9]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    fn transposed(self, rows: usize, columns: usize) -> Transposed<Self> {
        refuse_gaps!(Self);
        Transposed { inner: self, rows, columns }
    }

    /// Integers as another type, to be read or written. With it, the positions and counts that algorithms give as
    /// `usize` can be stored in any [`Integer`].
    ///
    /// Where `as` would change a number, this panics. A device reports this call as the place of the panic; on the
    /// host, the message names it.
    ///
    /// ```
    /// # use scramjet::prelude::*;
    /// let mut positions = Vector::<u32, _>::with_capacity(&Par, 2)?;
    /// lower_bound_each(&Par, &[10, 20, 30], &[25, 5], positions.spare().checked_cast())?;
    /// assert_eq!(positions.to_vec()?, [2, 0]);
    ///
    /// let order = argsort(&Par, &[30, 10, 20])?;
    /// assert_eq!(to_vec(&Par, order.view().checked_cast::<u8>())?, [1, 2, 0]);
    /// # Ok::<(), scramjet::Error>(())
    /// ```
    #[track_caller]
    fn checked_cast<J: Integer>(self) -> CheckedCast<Self, J>
    where
        Self::Item: Integer,
    {
        CheckedCast { inner: self, origin: Origin::caller(), outer: PhantomData }
    }
}
