//! Jobs whose length lies in the policy's memory, so that the host need not know it.

use super::*;
use scramjet_kernels::kernel::Sides;
use scramjet_kernels::range::StoredLen;

/// The job, cut down to a stored length if that is shorter. Its conditions need only hold for the indices that are
/// left.
///
/// Nothing writes the length while the job runs. A sort's items have at most 64 bytes.
#[derive(Clone, Copy)]
pub struct Shortened<J: Shorten>(pub J, pub J::Len);

impl<J: Shorten> Job for Shortened<J> {
    type Output = J::Output;
}

/// The job that the closure makes where it runs, from numbers in the policy's memory. Only that one's conditions need
/// hold. Scratch is sized for the first job, whose ranges cover those of the second, with segments at least as long.
#[derive(Clone, Copy)]
pub struct Remade<J, F>(pub J, pub F);

impl<J: Job, F: Fn() -> J + Plain> Job for Remade<J, F> {
    type Output = J::Output;
}

/// A job that can be cut down.
pub trait Shorten: Job {
    /// Where its length is stored, or its lengths.
    type Len: Plain;

    /// # Safety
    /// The length is live, and is in host memory.
    unsafe fn shorten(&mut self, len: Self::Len);
}

macro_rules! shorten {
    ($([$($generics:tt)*] $Job:ty: $($len:ident).+;)*) => {$(
        impl<$($generics)*> Shorten for $Job where Self: Job {
            type Len = StoredLen;

            unsafe fn shorten(&mut self, len: StoredLen) {
                // SAFETY: the caller's promise.
                self.$($len).+ = unsafe { len.within(self.$($len).+) };
            }
        }
    )*};
}
shorten! {
    [R, W] ForEach<R, W>: len;
    [R, A, F, M] Fold<R, A, F, M>: len;
    [R, W] Select<R, W>: len;
    [R, W] Histogram<R, W>: len;
    [R, W, A, F, const EXCLUSIVE: bool] Scan<R, W, A, F, EXCLUSIVE>: len;
    [K, V, E, F, X, Y] ReduceByKey<K, V, E, F, X, Y>: runs.len;
    [D, K] RadixSort<D, K>: len;
}

macro_rules! shorten_sides {
    ($($Job:ident<$($Rest:ident),+>),*) => {$(
        impl<A, B, F, $($Rest),+> Shorten for $Job<A, B, F, $($Rest),+> where Self: Job {
            type Len = [StoredLen; 2];

            unsafe fn shorten(&mut self, len: [StoredLen; 2]) {
                // SAFETY: the caller's promise.
                unsafe { Sides::shorten(&mut self.sides, len) }
            }
        }
    )*};
}
shorten_sides!(Merge<W>, SetOperation<W, K>);
