//! One range after another.

use super::sealed::{Access, In, RawParts, Readable, ToRaw, Writable};
use super::{Range, raw};

/// The range that [`Range::chain`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Chain<A, B> {
    pub(super) front: A,
    pub(super) back: B,
}

impl<A: Range, B: Range<Item = A::Item>> Range for Chain<A, B> {
    type Item = A::Item;
}

impl<A: Range, B: Range<Item = A::Item>> ToRaw for Chain<A, B> {
    type Raw = raw::Chain<A::Raw, B::Raw>;
    const GROWS: bool = A::GROWS || B::GROWS;

    fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
        let (front, front_extent) = A::raw_parts(&range.front, access)?;
        let (back, back_extent) = B::raw_parts(&range.back, access)?;
        let split = front_extent.len()?;
        Ok((raw::Chain { front, back, split }, back_extent.after(split)?))
    }
}

impl<A: Readable, B: Readable<Item = A::Item>> Readable for Chain<A, B> {}

impl<A: Writable, B: Writable<Item = A::Item>> Writable for Chain<A, B> {
    const VERBATIM: bool = A::VERBATIM && B::VERBATIM;

    unsafe fn commit(range: &mut Self, n: usize) {
        let split = range.front.try_len().expect("a range that was written has a length");
        // SAFETY: the written slots fill the front first, and then the back.
        unsafe {
            A::commit(&mut range.front, n.min(split));
            B::commit(&mut range.back, n.saturating_sub(split));
        }
    }
}

impl<S, A: In<S>, B: In<S>> In<S> for Chain<A, B> {}
