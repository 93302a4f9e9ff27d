//! An input and the output that it goes to, which may be the same memory.

use super::reachable;
use crate::base::combinator::without_payload;
use crate::range::extent::Extent;
use crate::range::sealed::{Access, RawParts, Readable, ToRaw, Writable, impl_range};
use crate::range::{
    IntoRange, Map, MapWrite, NoPayload, Optional, Range, Stenciled, WithPrevious, Zip, zip, zip_shortest,
};
use crate::{Plain, Policy, Result};
use scramjet_kernels::range as raw;

type Pair<A, B> = Zip<(A, B)>;

/// Which slots of the output an item of the input may read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Overlap {
    None,
    SameIndex,
    IndexBefore,
}

/// An input and its output. The copying and the in-place form of an algorithm differ only in how they make one.
///
/// Its adaptors keep each item at its index, which is what makes an overlap safe.
pub(crate) struct Flow<R, W> {
    pub(super) input: R,
    pub(super) output: W,
    pub(super) overlap: Overlap,
}

impl<R: Readable, W: Writable> Flow<R, W> {
    /// From one range to another. The borrow checker has kept them apart.
    pub fn new(input: impl IntoRange<Range = R>, output: impl IntoRange<Range = W>) -> Self {
        Self { input: input.into_range(), output: output.into_range(), overlap: Overlap::None }
    }

    /// Reads `f(item)`.
    pub fn map<U: Plain, F: Fn(R::Item) -> U + Plain>(self, f: F) -> Flow<Map<R, F>, W> {
        Flow { input: self.input.map(f), output: self.output, overlap: self.overlap }
    }

    /// Writes `f(item)`.
    pub fn map_write<U: Plain, F: Fn(U) -> W::Item + Plain>(self, f: F) -> Flow<R, MapWrite<W, F, U>> {
        Flow { input: self.input, output: self.output.map_write(f), overlap: self.overlap }
    }

    /// Gives each item an empty payload.
    pub fn without_payload(self) -> Flow<impl Readable<Item = (R::Item, ())>, NoPayload<W>> {
        Flow { input: self.input.map(without_payload), output: NoPayload(self.output), overlap: self.overlap }
    }

    /// Reads `(other, item)`.
    pub fn beside<A: Readable>(self, other: A) -> Flow<Pair<A, R>, W> {
        Flow { input: zip((other, self.input)), output: self.output, overlap: self.overlap }
    }

    /// Reads items only where `flags` is `true`.
    pub fn stenciled<F: Readable<Item = bool>>(self, flags: F) -> Flow<Stenciled<F, R>, W> {
        Flow { input: Stenciled { flags, inner: self.input }, output: self.output, overlap: self.overlap }
    }

    /// Writes `Some` items and skips `None`.
    pub fn optional(self) -> Flow<R, Optional<W>> {
        Flow { input: self.input, output: Optional::new(self.output), overlap: self.overlap }
    }

    /// Reads `(previous, item)`. In place, only a selection can run the result.
    pub fn with_previous(self) -> Flow<WithPrevious<R>, W> {
        let overlap = match self.overlap {
            Overlap::None => Overlap::None,
            Overlap::SameIndex => Overlap::IndexBefore,
            Overlap::IndexBefore => unreachable!("no primitive reads two items back in place"),
        };
        Flow { input: WithPrevious(self.input), output: self.output, overlap }
    }

    /// Two flows side by side.
    pub fn zip<B: Readable, X: Writable>(self, other: Flow<B, X>) -> Flow<Pair<R, B>, Pair<W, X>> {
        let output = zip_shortest((self.output, other.output));
        Flow { input: zip((self.input, other.input)), output, overlap: self.overlap.max(other.overlap) }
    }

    /// How many items flow, one to each slot.
    pub fn len(&self) -> Result<usize> {
        item_count(R::raw_parts(&self.input, Access::None)?.1, W::raw_parts(&self.output, Access::None)?.1)
    }

    /// The same, if `other` goes with the input.
    pub fn len_beside(&self, other: &impl Range) -> Result<usize> {
        let (_, input) = ToRaw::raw_parts(&zip((other, &self.input)), Access::None)?;
        let (_, output) = W::raw_parts(&self.output, Access::None)?;
        item_count(input, output)
    }
}

/// How many items go from an input to an output, one to each slot. An input with no end fills the output.
pub(super) fn item_count(input: Extent, output: Extent) -> Result<usize> {
    super::fits(input.len().or_else(|_| input.shortest(output)?.len())?, output)
}

/// Checks a flow, calls `run` with its length and its raw ranges unless it is empty, and commits the output.
///
/// In that call the indices are live in both ranges, which overlap at most index for index.
///
/// # Safety
/// If `run` succeeds, it has written each index of the output. It reads an item before it writes that index.
#[track_caller]
pub(super) unsafe fn one_to_one<R: Readable, W: Writable>(
    on: &impl Policy,
    mut flow: Flow<R, W>,
    run: impl FnOnce(usize, R::Raw, W::Raw) -> Result<()>,
) -> Result<()> {
    assert!(flow.overlap <= Overlap::SameIndex, "only a selection reads the item before in place");
    let ((input, input_extent), (output, output_extent)) = (reachable(on, &flow.input)?, reachable(on, &flow.output)?);
    let len = item_count(input_extent, output_extent)?;
    if len > 0 {
        run(len, input, output)?;
        // SAFETY: the caller's promise.
        unsafe { W::commit(&mut flow.output, len) };
    }
    Ok(())
}

impl<D: Readable + Writable> Flow<Alias<D::Raw>, D> {
    /// From a range to itself.
    pub fn in_place(data: impl IntoRange<Range = D>) -> Self {
        let data = data.into_range();
        Self { input: Alias(D::raw_parts(&data, Access::None)), output: data, overlap: Overlap::SameIndex }
    }
}

/// A second way to read the output of a flow. The output keeps the memory borrowed, and has its place checked.
pub(crate) struct Alias<Raw>(RawParts<Raw>);

// SAFETY: the flow's output keeps the memory borrowed, and has its place checked.
impl_range! {
    unsafe impl[Raw: raw::Raw] Alias<Raw> {
        type Item = Raw::Item;
        type Raw = Raw;

        fn raw_parts(range: &Self, _: Access) -> RawParts<Raw> {
            range.0
        }
    }
    impl Readable where Raw: raw::Read {}
}
