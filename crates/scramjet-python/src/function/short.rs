//! Sorts of one row of short integers on the CPU. That takes a pass or two, so widening them would cost as much again.

use crate::array::Array;
use crate::call::Call;
use crate::dtype::Kind;
use crate::item::Number;
use scramjet::{Ordered, Par, Range, Result, collect, sequence, sort_by_key, transform, transform_in_place};
use std::num::NonZeroUsize;
use std::ops::BitXor;

/// More positions than this fall out of the cache, and are better moved as 4 bytes.
pub const MOST_POSITIONS: usize = 1 << 15;

trait Short: Number + Ordered + BitXor<Output = Self> {}
impl Short for u8 {}
impl Short for u16 {}

pub fn suits(items: &Array, width: NonZeroUsize) -> bool {
    items.dtype().bytes <= 2 && !items.dtype().is_float() && items.len() == width.get()
}

/// The bits to flip in an item, in the high byte or in both, to get an unsigned key.
fn mask(items: &Array, descending: bool) -> u16 {
    u16::from(items.dtype().kind == Kind::Signed) << 15 ^ if descending { u16::MAX } else { 0 }
}

pub fn sort(call: &Call<Par>, items: &Array, out: &Array, descending: bool) -> Result<()> {
    fn with<T: Short>(call: &Call<Par>, items: &Array, out: &Array, mask: T) -> Result<()> {
        let (mut out, flip) = (call.write(out)?, move |item: T| item ^ mask);
        transform(&Par, call.read(items)?, out.view_mut(), flip)?;
        scramjet::sort(&Par, out.view_mut())?;
        transform_in_place(&Par, out, flip)
    }
    let mask = mask(items, descending);
    if items.dtype().bytes == 1 { with(call, items, out, (mask >> 8) as u8) } else { with(call, items, out, mask) }
}

pub fn argsort(call: &Call<Par>, items: &Array, out: &Array, descending: bool) -> Result<()> {
    fn with<T: Short>(call: &Call<Par>, items: &Array, out: &Array, mask: T) -> Result<()> {
        let (mut keys, mut out) = (collect(&Par, call.read(items)?.map(move |item: T| item ^ mask))?, call.write(out)?);
        sequence(&Par, out.view_mut(), 0i64, 1)?;
        sort_by_key(&Par, &mut keys, out)
    }
    let mask = mask(items, descending);
    if items.dtype().bytes == 1 { with(call, items, out, (mask >> 8) as u8) } else { with(call, items, out, mask) }
}
