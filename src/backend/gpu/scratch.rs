//! Typed scratch memory.

use super::Call;
use crate::Result;
use core::alloc::Layout;
use scramjet_kernels::block::LookBack;
use scramjet_kernels::range::{Address, Columns};

/// Room for `len` items, not initialised.
pub fn uninit<T>(call: &mut impl Call, len: usize) -> Result<Address<T>> {
    let first = if len == 0 { core::ptr::dangling_mut() } else { call.scratch(Layout::new::<T>(), len)?.cast() };
    Ok(Address::new(first))
}

/// Room for `len` items, with every byte zero.
pub fn zeroed<T>(call: &mut impl Call, len: usize) -> Result<Address<T>> {
    let items = uninit::<T>(call, len)?;
    if len > 0 {
        // SAFETY: the bytes were just allocated.
        unsafe { call.zero(items.at(0).cast(), len.saturating_mul(size_of::<T>()))? };
    }
    Ok(items)
}

/// Room for `len` items in each column, not initialised.
pub fn columns<C: Columns>(call: &mut impl Call, len: usize) -> Result<C> {
    C::allocate(len, &mut |item, len| call.scratch(item, len))
}

/// The second buffer of a sort: the one that it is `given`, or else new [`columns`].
pub fn second<C: Columns>(call: &mut impl Call, given: Option<C>, len: usize) -> Result<C> {
    given.map_or_else(|| columns(call, len), Ok)
}

/// The look-back of `tiles` tiles.
pub fn look_back<T: Copy>(call: &mut impl Call, tiles: usize, ordered: bool) -> Result<LookBack<T>> {
    Ok(LookBack::new(zeroed(call, LookBack::<T>::words(tiles))?, tiles, ordered))
}
