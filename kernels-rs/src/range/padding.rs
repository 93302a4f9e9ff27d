//! A store of every byte of an item. An ordinary one skips padding, and the fields that an enum's variant lacks.
//!
//! A sector that is only partly written costs a GPU a read, and compute-sanitizer takes a later copy of the bytes that
//! were skipped for a read of memory that is not initialised.

use crate::thread::min;
use crate::thread::words::Words;
use core::mem::{MaybeUninit, transmute};

/// A loop of more steps is not unrolled, and would put the item in local memory.
const MOST_STORES: usize = 64;

/// # Safety
/// `to` is aligned and valid for writes, and a kernel is running.
#[inline]
pub(super) unsafe fn write_whole<T: Copy>(to: *mut T, item: T) {
    let (size, piece) = const { (size_of::<T>(), min(8, align_of::<T>())) };
    // SAFETY: the pieces are aligned, and together they are the item.
    unsafe {
        // Numbers and arrays of bytes have no padding.
        if const { size_of::<T>() <= min(16, align_of::<T>()) || align_of::<T>() == 1 } || size > MOST_STORES * piece {
            return to.write(item);
        }
        let words = Words::of(MaybeUninit::new(item));
        for k in 0..size / piece {
            match piece {
                8 => {
                    to.cast::<u64>().add(k).write(transmute::<[u32; 2], u64>([words.get(2 * k), words.get(2 * k + 1)]))
                }
                4 => to.cast::<u32>().add(k).write(words.get(k)),
                _ => to.cast::<u16>().add(k).write(transmute::<u32, [u16; 2]>(words.get(k / 2))[k % 2]),
            }
        }
    }
}
