//! How a range becomes its raw form. These traits are private to the crate, so they seal [`Range`] and can change.

use super::Range;
use super::extent::{Extent, RangeError};
use crate::base::Place;
use scramjet_kernels::range as raw;

/// Who is going to touch the items.
#[derive(Clone, Copy)]
pub enum Access {
    /// Nobody: only the length is wanted.
    None,
    /// The calling code.
    Here,
    /// A policy that works in this place.
    From(Place),
}

/// A raw range and how far it goes.
pub type RawParts<Raw> = Result<(Raw, Extent), RangeError>;

/// What every range does.
///
/// # Safety
/// Each index below the extent that `raw_parts` gives is live in the raw range, for as long as the range is borrowed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of Scramjet's ranges, and `Range` is sealed",
    note = "for a source of your own implement `CustomRange`; for a container, `IntoRange`"
)]
pub(crate) unsafe trait ToRaw {
    /// What reaches the kernel. It is `Copy` even where the range is a unique borrow.
    type Raw: raw::Raw;

    /// Whether a `spare()` is inside, so that writes must fill the range from the front.
    const GROWS: bool = false;

    /// Checks lengths and places. It runs no user code, and works in a kernel.
    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw>;
}

/// A range that can be read.
///
/// # Safety
/// Each live index holds an item, and the constants and functions tell the truth.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be read", note = "this range is only for writing")]
pub(crate) unsafe trait Readable: Range + ToRaw<Raw: raw::Read<Item = <Self as Range>::Item>> {
    /// Whether the items lie side by side in memory, so that a transfer needs no kernel.
    const CONTIGUOUS: bool = false;

    /// The address of item 0 if the range is [`CONTIGUOUS`](Self::CONTIGUOUS).
    fn first_item(_raw: Self::Raw) -> Option<*const Self::Item> {
        None
    }

    /// What is known of the items as offsets, without reading them.
    const OFFSETS: OffsetKind = OffsetKind::Unknown;

    /// The segments that the items make of a range that goes as far as `items`, unless they are
    /// [`Unknown`](OffsetKind::Unknown). The segments may end past that range.
    fn cuts(_range: &Self, _items: Extent) -> Option<Result<Cuts, RangeError>> {
        None
    }
}

/// What is known of a range as offsets. Those that are known never fall, and never change their answers.
#[derive(Clone, Copy)]
pub(crate) enum OffsetKind {
    Unknown,
    /// They are stored, and have passed the check.
    Checked,
    /// They are the multiples of a size. The last that counts stands for the end of the range that they cut.
    Even,
}

/// The segments that some offsets make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuts {
    pub segments: usize,
    /// The index at which the first segment starts.
    pub first: usize,
    /// The index after the last item of the last segment.
    pub end: usize,
    /// The number of items in the longest segment.
    pub longest: usize,
}

/// A range that can be written.
///
/// # Safety
/// Threads may write different live indices at once. `VERBATIM` tells the truth. Only a range that `GROWS` commits.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be written", note = "pass `&mut vector` or a `view_mut()`")]
pub(crate) unsafe trait Writable: Range + ToRaw<Raw: raw::Write<Item = <Self as Range>::Item>> {
    /// Whether every read of a slot is known to give what was last written there. The sorts rely on that.
    const VERBATIM: bool = false;

    /// Grows the vectors behind any `spare()`.
    ///
    /// # Safety
    /// The first `n` slots have been written, and `n` is within the extent.
    unsafe fn commit(_range: &mut Self, _n: usize) {}
}

/// A range that policies of the space `S` can reach.
///
/// # Safety
/// Its memory is in that space, or `raw_parts` checks the place.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not in `{S}` memory, where this policy works",
    note = "copy host data with `Vector::from_slice(&on, ..)`, and copy back with `to_vec`"
)]
pub unsafe trait In<S> {}

/// Implements [`Range`] and [`ToRaw`] from one block, whose generics are in square brackets. The impls after it, of
/// [`Readable`], [`Writable`] and [`In`], are for the same type and generics, under further bounds.
///
/// # Safety
/// As for those traits.
macro_rules! impl_range {
    (unsafe impl $generics:tt $Type:ty { type Item = $Item:ty; $($to_raw:tt)* }
        $(impl $(<$S:ident>)? $Ability:ident $(<$Space:ty>)? $(where $($T:ty: $Bound:path),+)? { $($items:tt)* })+
    ) => {
        impl_range!(@public $generics $Type, $Item);
        impl_range!(@sealed $generics [] [ToRaw] $Type, [] $($to_raw)*);
        $(impl_range!(@sealed $generics [$($S)?] [$Ability $(<$Space>)?] $Type, [$($($T: $Bound),+)?] $($items)*);)+
    };
    (@public [$($generics:tt)*] $Type:ty, $Item:ty) => {
        impl<$($generics)*> $crate::Range for $Type {
            type Item = $Item;
        }
    };
    (@sealed [] [$($S:ident)?] [$($Trait:tt)*] $Type:ty, [] $($items:tt)*) => {
        #[cfg(any(not(doc), show_seals))]
        // SAFETY: the caller's promise.
        unsafe impl<$($S)?> $crate::range::sealed::$($Trait)* for $Type { $($items)* }
    };
    (@sealed [$($generics:tt)*] [$($S:ident)?] [$($Trait:tt)*] $Type:ty, [$($bounds:tt)*] $($items:tt)*) => {
        // The docs leave out the supertraits that these impls need: see `doc_bounds`.
        #[cfg(any(not(doc), show_seals))]
        // SAFETY: the caller's promise.
        unsafe impl<$($generics)*, $($S)?> $crate::range::sealed::$($Trait)* for $Type where $($bounds)* { $($items)* }
    };
}
pub(crate) use impl_range;

/// Fails the build if the range has a `spare()` inside. It is a macro so that the error points at the caller's caller.
macro_rules! refuse_gaps {
    ($R:ty) => {
        const {
            assert!(
                !<$R as $crate::range::sealed::ToRaw>::GROWS,
                "`spare()` must be filled from the front, with no gaps; write to a `Vector::filled` instead"
            )
        }
    };
}
pub(crate) use refuse_gaps;
