//! A function called with each segment, as a slice that it may change.

use crate::range::sealed::Readable;
use crate::range::{InOut, Input};
use crate::{Integer, Plain, Policy, Result, checked};

/// Calls `f(s, part)` once for each segment `s`, where `part` is the items of `data` from `offsets[s]` up to
/// `offsets[s + 1]`. The calls are made in any order and on any thread, for empty segments too.
///
/// Offsets are as in [`segmented_reduce`](crate::segmented_reduce), and items in no segment stay as they are. Lazy
/// offsets are first stored in scratch, so no two calls can get the same item. `data` is plain memory, such as
/// `&mut vector` or a `slice_mut`: a program that passes a `zip`, a `rev` or the like does not build.
///
/// One thread works on a whole segment. That suits many short segments, and a long one holds up the call.
///
/// ```
/// # use scramjet::prelude::*;
/// use scramjet::{chunks, for_each_segment};
///
/// let mut items = [0; 5];
/// for_each_segment(&Par, &[0, 2, 2, 5], &mut items, |s, part| {
///     for (k, item) in part.iter_mut().enumerate() {
///         *item = 10 * s + k;
///     }
/// })?;
/// assert_eq!(items, [0, 1, 20, 21, 22]);
///
/// for_each_segment(&Par, chunks(2), &mut items, |_, pair| pair.reverse())?;
/// assert_eq!(items, [1, 0, 21, 20, 22]);
/// # Ok::<(), scramjet::Error>(())
/// ```
///
/// # Errors
/// [`InvalidArgument`](crate::Error::InvalidArgument) if an offset falls, is negative or is too large. `f` is then not
/// called.
#[doc(alias = "chunks_mut", alias = "par_chunks_mut")]
#[scramjet_macros::algorithm]
pub fn for_each_segment<P: Policy, T: Plain, D: InOut<P::Space, Item = T>>(
    on: &P,
    offsets: impl Input<P::Space, Item: Integer>,
    data: D,
    f: impl Fn(usize, &mut [T]) + Plain,
) -> Result<()> {
    const {
        assert!(
            <D::Range as Readable>::CONTIGUOUS,
            "`for_each_segment` lends slices, so its items must lie side by side: pass `&mut vector` or a `slice_mut`"
        )
    }
    checked::for_each_segment(on, offsets.into_range(), data.into_range(), f)
}
