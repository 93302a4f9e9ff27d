//! How a range becomes its raw form. These traits are private to the crate, so they seal [`Range`] and can change.
//!
//! Memory safety rests on the implementations: each index below the extent that [`ToRaw::raw_parts`] gives must be live in
//! the raw range, for as long as the range is borrowed.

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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not one of Scramjet's ranges, and `Range` is sealed",
    note = "for a source of your own implement `CustomRange`; for a container, `IntoRange`"
)]
pub(crate) trait ToRaw {
    /// What reaches the kernel. It is `Copy` even where the range is a unique borrow.
    type Raw: raw::Raw;

    /// Whether a `spare()` is inside, so that writes must fill the range from the front.
    const GROWS: bool;

    /// Checks lengths and places. It runs no user code, and works in a kernel.
    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw>;
}

/// A range that can be read.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be read", note = "this range is only for writing")]
pub(crate) trait Readable: Range<Raw: raw::Read> {
    /// Whether the items lie side by side in memory, so that a transfer needs no kernel.
    const CONTIGUOUS: bool = false;

    /// The address of item 0 if the range is [`CONTIGUOUS`](Self::CONTIGUOUS).
    fn first_item(_raw: Self::Raw) -> Option<*const Self::Item> {
        None
    }
}

/// A range that can be written.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be written", note = "pass `&mut vector` or a `view_mut()`")]
pub(crate) trait Writable: Range<Raw: raw::Write> {
    /// Whether every read of a slot is known to give what was last written there. The sorts rely on that.
    const VERBATIM: bool = false;

    /// Grows the vectors behind any `spare()`.
    ///
    /// # Safety
    /// The first `n` slots have been written, and `n` is within the extent.
    unsafe fn commit(_range: &mut Self, _n: usize) {}
}

/// A range that policies of the space `S` can reach.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not in `{S}` memory, where this policy works",
    note = "copy host data with `Vector::from_slice(&on, ..)`, and copy back with `to_vec`"
)]
pub trait In<S> {}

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
