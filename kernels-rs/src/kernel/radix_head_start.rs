//! Spares a radix sort its last copy.
//!
//! An odd number of passes ends in scratch, and the items must then be copied back. It is cheaper to copy them there
//! while they are counted. That is done if a sample shows an odd number of digits that vary. If the sample has missed
//! one, the sort makes both copies.

use super::progress::SortStage;
use crate::Plain;
use crate::order::{Digits, KeyOf};
use crate::range::{Read, Write};
use crate::thread::{self, Share, intrinsics};

/// What the count of digits does besides: [`IntoScratch`], or `()` for nothing.
pub trait HeadStart<I>: Plain {
    /// Whether the items are to be copied. All blocks decide alike.
    ///
    /// # Safety
    /// The whole block of `THREADS` calls it, and `input` is live below `len`.
    unsafe fn is_taken<const THREADS: usize, K: KeyOf<I>>(
        self,
        _input: &impl Read<Item = I>,
        _len: usize,
        _key: K,
    ) -> bool {
        false
    }

    /// Copies the items of a share.
    ///
    /// # Safety
    /// Its indices are live and this thread's.
    unsafe fn copy(self, _input: &impl Read<Item = I>, _share: Share) {}
}

impl<I> HeadStart<I> for () {}

/// A [`HeadStart`] for a steady key.
#[derive(Clone, Copy)]
pub struct IntoScratch<S> {
    /// The other buffer.
    pub scratch: S,
    /// Whether the items are enough for the sample to pay.
    pub pays: bool,
    /// The sort's progress, which learns where the items are.
    pub stage: SortStage,
}

impl<S: Write> HeadStart<S::Item> for IntoScratch<S> {
    #[inline]
    unsafe fn is_taken<const THREADS: usize, K: KeyOf<S::Item>>(
        self,
        input: &impl Read<Item = S::Item>,
        len: usize,
        key: K,
    ) -> bool {
        if !self.pays || len < THREADS {
            return false;
        }
        // SAFETY: the sample lies below the length, and all threads come to each barrier.
        unsafe {
            let [first, own] = [0, len / THREADS * thread::index()].map(|i| key.key_of(input.get(i)));
            let varies = |k| intrinsics::barrier_any(Digits::digit(first, k) != Digits::digit(own, k));
            let is_odd = (0..K::Key::DIGITS).fold(false, |is_odd, k| is_odd ^ varies(k));
            if thread::index() == 0 {
                self.stage.end_in(is_odd);
            }
            is_odd
        }
    }

    #[inline]
    unsafe fn copy(self, input: &impl Read<Item = S::Item>, share: Share) {
        // SAFETY: the caller's promise.
        unsafe {
            let items = input.load(share);
            self.scratch.store(share, |k| items.get(k))
        }
    }
}
