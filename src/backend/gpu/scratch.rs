//! Typed scratch memory.

use super::*;
use core::alloc::Layout;
use core::convert::Infallible;
use scramjet_kernels::block::LookBack;
use scramjet_kernels::range::Columns;

impl<T: Target> Recorder<'_, T> {
    /// Room for `len` items, not initialised.
    pub(super) fn uninit<I>(&mut self, len: usize) -> Address<I> {
        Address::new(self.scratch(Layout::new::<I>(), len).cast())
    }

    /// Room for `len` items, with every byte zero.
    pub(super) fn zeroed<I>(&mut self, len: usize) -> Address<I> {
        if let Some(zeros) = self.already_zeroed(Layout::new::<I>(), len) {
            return Address::new(zeros.cast());
        }
        let items = self.uninit::<I>(len);
        // SAFETY: the bytes are scratch.
        unsafe { self.zero(items.at(0).cast(), len.saturating_mul(size_of::<I>())) };
        items
    }

    /// Words that are zero, and that the job zeroes again before it ends. A queue then need not launch anything for
    /// them.
    pub(super) fn zeros_to_restore(&mut self, len: usize) -> Address<u64> {
        self.lasting_zeros(len).unwrap_or_else(|| self.zeroed(len))
    }

    /// The second buffer of a sort: the one that it is `given`, or else room for `len` items in each column.
    pub(super) fn second<C: Columns>(&mut self, given: Option<C>, len: usize) -> C {
        given.unwrap_or_else(|| columns(len, |item, len| self.scratch(item, len)))
    }

    /// The look-back of `tiles` tiles.
    pub(super) fn look_back<S: Copy>(&mut self, tiles: usize, ordered: bool) -> LookBack<S> {
        LookBack::new(self.zeroed(LookBack::<S>::words(tiles)), tiles, ordered)
    }
}

/// Columns of `len` items. `first` is given the layout of a column's item and their number, and says where they lie.
pub fn columns<C: Columns>(len: usize, mut first: impl FnMut(Layout, usize) -> *mut u8) -> C {
    let Ok(columns) = C::allocate(len, &mut |item, len| Ok::<_, Infallible>(first(item, len)));
    columns
}
