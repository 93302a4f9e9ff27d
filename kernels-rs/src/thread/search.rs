//! Binary searches that advance together, so that their loads overlap.

use super::Items;
use super::path::Offset;

/// Moves each of the first `count` positions past those of its next `len` indices for which `before(search, index)`
/// holds. It should hold for the leading ones; whatever it answers, it is asked about no other index.
///
/// All searches take the same steps, and none branches on an answer.
///
/// # Safety
/// The first `count` positions are filled.
#[inline]
pub unsafe fn advance<I: Offset>(
    positions: &mut Items<I>,
    count: usize,
    mut len: I,
    before: impl Fn(usize, I) -> bool,
) {
    while len > I::ZERO {
        let step = len - (len >> 1);
        for k in 0..count {
            // SAFETY: the caller's promise.
            unsafe {
                let position = positions.get(k);
                let passes = before(k, position + (step - I::ONE));
                positions.set(k, core::hint::select_unpredictable(passes, position + step, position));
            }
        }
        len = len >> 1;
    }
}

/// [`advance`] for one position.
#[inline]
pub fn advanced<I: Offset>(position: I, len: I, before: impl Fn(I) -> bool) -> I {
    let mut positions = Items::new();
    // SAFETY: the one position is filled.
    unsafe {
        positions.set(0, position);
        advance(&mut positions, 1, len, |_, i| before(i));
        positions.get(0)
    }
}
