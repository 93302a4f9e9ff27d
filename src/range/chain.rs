//! One range after another.

use super::*;

/// The range that [`Range::chain`] gives.
#[derive(Clone, Copy, Debug)]
#[must_use = "ranges are lazy"]
pub struct Chain<A, B> {
    pub(super) front: A,
    pub(super) back: B,
}

// SAFETY: each index is one index of one side, whose extent it lies in.
impl_range! {
    unsafe impl[A: Range, B: Range<Item = A::Item>] Chain<A, B> {
        type Item = A::Item;
        type Raw = raw::Chain<A::Raw, B::Raw>;
        const GROWS: bool = A::GROWS || B::GROWS;

        fn raw_parts(range: &Self, access: Access) -> RawParts<Self::Raw> {
            let (front, front_extent) = A::raw_parts(&range.front, access)?;
            let (back, back_extent) = B::raw_parts(&range.back, access)?;
            let split = front_extent.len()?;
            Ok((raw::Chain { front, back, split }, back_extent.after(split)?))
        }
    }
    impl Readable where A: Readable, B: Readable {}
    impl Writable where A: Writable, B: Writable {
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
    impl<S> In<S> where A: In<S>, B: In<S> {}
}
