//! The items of a range, in new memory.

use crate::checked::*;
use crate::memory::{Span, download, host_room};
use crate::primitive::ForEach;
use scramjet_kernels::range::Memory;

/// The items in the policy's memory.
#[track_caller]
pub fn collect<P: Policy, R: Readable>(on: &P, input: R) -> Result<Vector<R::Item, P::Space>> {
    let mut items = Vector::with_capacity(on, bounded(on, &input)?.1)?;
    for_each(on, Flow::new(input, items.spare()))?;
    Ok(items)
}

/// The items on the host. Where they already lie side by side, no kernel is built.
#[track_caller]
pub fn to_vec<P: Policy, R: Readable>(on: &P, input: R) -> Result<Vec<R::Item>> {
    let (raw, len) = bounded(on, &input)?;
    if const { R::CONTIGUOUS } {
        let first = R::first_item(raw).expect("a contiguous range has an address");
        // SAFETY: the range borrows `len` items there, in the policy's place.
        return unsafe { download(&*on.storage(), Span::<_, P::Space>::new(first.cast_mut(), len, on.place())) };
    }
    if len == 0 || !on.place().is_host() {
        return collect(on, input)?.to_vec();
    }
    let mut items = host_room(len)?;
    // SAFETY: the policy works on the host, where the `Vec` has `len` slots. The job fills them before it returns.
    unsafe {
        on.run(ForEach { len, input: raw, output: Memory::new(items.as_mut_ptr()) })?;
        items.set_len(len);
    }
    Ok(items)
}
